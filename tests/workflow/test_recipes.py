"""Every shipped recipe through the workflow, on a tiny model in NLLB's layout."""

import json

import pytest

import tiny_models
from parlata import ROOT
from parlata.config.reading import read_yaml
from parlata.io.files import read_json, write_lines
from parlata.io.tables import read_pairs, read_table, write_table
from support import workflow
from tiny_models import WORDS, pairs
from warm import warm_jobs

PIEDMONTESE = ["averaged-token", "mt", "dae-50k-mt", "dae-full-mt"]
SICILIAN = [name for name in read_yaml(ROOT / "config/recipes.yaml") if name not in PIEDMONTESE]
OUTSIDE = pairs(("scn", "ita"), 10, seed=99)


def parallel(folder, name, languages, seed):
    write_table(folder / f"{name}.tsv", languages, (pair.texts for pair in pairs(languages, 70, seed)))
    unchecked = {"max_wrong_language": None}  # The toy words are no real language.
    about = {"language": languages[0], "partner": languages[1], "licence": "CC0 | toy <text>"}
    return {"type": "parallel", "path": f"{name}.tsv", "filters": unchecked, **about}


def monolingual(folder, code, *more):
    write_lines(folder / f"{code}.txt", [*more, *(pair.text for pair in pairs((code, "ita"), 30, seed=50))])
    return {"type": "monolingual", "path": f"{code}.txt", "language": code}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    base = str(tiny_models.nllb(folder / "base modèl"))
    write_table(folder / "outside.tsv", ("scn", "ita"), (pair.texts for pair in OUTSIDE))
    write_lines(folder / "words.txt", WORDS["scn"])
    (folder / "lemmas.json").write_text(json.dumps({"lupu": "lupu"}))
    corpora = {
        "web_eng": ("scn", "eng"),
        "web_ita": ("scn", "ita"),
        "books": ("scn", "ita"),
        "replay": ("ita", "eng"),
    }
    sources = {
        name: parallel(folder, name, pair, seed) for seed, (name, pair) in enumerate(corpora.items(), 10)
    }
    sicilian = {
        "sources": sources
        | {"mono": monolingual(folder, "scn", OUTSIDE[0].text), "english": monolingual(folder, "eng")},
        "training_sets": {"web": ["web_eng", "web_ita"], "curated": ["books"]},
        "test_sets": {"outside": {"partner": "ita", "path": "outside.tsv"}},
        "lexicon": {"words": "words.txt", "lemmas": "lemmas.json"},
        "base": base,
    }
    piedmontese = {
        "sources": {"wiki": parallel(folder, "wiki", ("pms", "ita"), 20), "mono": monolingual(folder, "pms")},
        "base": base,
        "models": ["mt"],
        "seeds": [14],
    }
    config = {
        "languages": {"scn": sicilian, "pms": piedmontese},
        "max_steps": 3,
        "back_translation_shards": 1,
    }
    models = [f"results/{lang}/models/{name}" for lang, names in recipes().items() for name in names]
    with warm_jobs(folder) as environment:
        workflow(folder, *models, "export", config=config, environment=environment)
    return folder / "results"


def recipes():
    return {"scn": SICILIAN, "pms": PIEDMONTESE}


def record(finished, lang, name):
    return read_json(finished / lang / "models" / name / "training.json")


@pytest.mark.parametrize(
    ("lang", "name"), [(lang, name) for lang, names in recipes().items() for name in names]
)
def test_every_stage_of_every_recipe_learns(finished, lang, name):
    made = record(finished, lang, name)
    if name == "phrases":
        assert made["stages"] == [made["phrases"]] and made["phrases"]["entries"]
        return
    assert len(made["stages"]) == len(made["recipe"]["stages"])
    assert bool(made["stages"]) == (name not in ("zero-shot", "averaged-token"))
    for stage in made["stages"]:
        assert stage["curve"][-1]["valid_loss"] < stage["valid_loss_before"]


def test_recipes_that_begin_alike_share_those_jobs(finished):
    keys = {name: [stage["key"] for stage in record(finished, "scn", name)["stages"]] for name in SICILIAN}
    assert keys["back-translation"][:1] == keys["bidirectional"]
    assert keys["final"][0] == keys["ablation-three-changes"][0] == keys["ablation-replay"][0]
    trained = {path.name for path in finished.glob("scn/training/stages/*")}
    assert {"bidirectional.stage1", "back-translation.stage2"} < trained and "final.stage1" not in trained


def test_synthetic_pairs_are_translations_and_leak_nothing(finished):
    tables = finished.glob("scn/training/synthetic/*/train.tsv")
    made = [pair.texts for table in tables for pair in read_pairs(table)]
    meanings = {word: index for words in WORDS.values() for index, word in enumerate(words)}
    openings = [{tuple(map(meanings.get, text.split()[:4])) for text in pair} for pair in made]
    assert len(made) > 100 and sum(len(both) == 1 for both in openings) > len(made) / 3
    assert all(OUTSIDE[0].text not in pair for pair in made)


def test_an_untrained_direction_is_scored_beside_the_base_and_each_seed_is_a_model(finished):
    scored = {(row["direction"], row["model"]) for row in read_table(finished / "pms/scores.tsv")}
    both = {(direction, name) for direction in ("ita-pms", "pms-ita") for name in ("copy", "mt", "mt.seed14")}
    assert scored == both | {("pms-ita", "mt.base")}
    assert (
        record(finished, "pms", "mt")["stages"][0]["curve"]
        != record(finished, "pms", "mt.seed14")["stages"][0]["curve"]
    )


def test_the_exported_card_gives_data_settings_scores_and_licence(finished):
    card = (finished / "pms/exports/mt/README.md").read_text()
    made = record(finished, "pms", "mt")
    (score, *_) = (row for row in read_table(finished / "pms/scores.tsv") if row["model"] == "mt")
    assert made["added_tokens"] == ["pms_Latn"] and "ë" in made["added_characters"]
    for part in (
        made["base"]["revision"],
        "| parallel | ita-pms | wiki |",
        "batch_pairs: 32",
        score["score"],
        "| copy | test | ita-pms |",
    ):
        assert part in card
    assert r"| wiki | CC0 \| toy \<text\> |" in card
    assert (finished / "pms/exports/mt/ctranslate2/model.bin").exists()
