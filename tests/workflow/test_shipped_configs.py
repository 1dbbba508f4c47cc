"""The configs that ship, which are only planned: they name other people's servers."""

import re

import pytest

from parlata import ROOT
from parlata.config.load import load_config
from parlata.config.reading import read_yaml
from parlata.config.wikipedia import PUBLISHED
from parlata.errors import ParlataError
from parlata.planning import systems
from parlata.planning.downloads import failure_record
from parlata.planning.models import Models
from support import workflow

PAPERS = ROOT / "config" / "papers"


@pytest.fixture(autouse=True)
def bare_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(name, **more):
    return load_config(read_yaml(ROOT / "config" / name) | more)


def test_the_sicilian_paper_back_translates_in_all_four_directions(tmp_path):
    plan = workflow(tmp_path, "scn", "-n", f"--configfile={PAPERS / 'sicilian.yaml'}")
    assert "models/staged" in plan and "models/final" in plan
    assert all(
        f"staged.stage1.{way}/train.tsv" in plan for way in ("scn-eng", "eng-scn", "scn-ita", "ita-scn")
    )
    assert "goes without" not in plan and "is left out: the recipe" not in plan


def test_the_piedmontese_paper_mines_and_scores_as_published(tmp_path):
    plan = workflow(tmp_path, "pms", "-n", f"--configfile={PAPERS / 'piedmontese.yaml'}")
    assert "models/dae-full-mt" in plan and "imported/published-mt/speakers.ita-pms.txt" in plan
    entry = loaded("papers/piedmontese.yaml").languages["pms"]
    assert entry.sources["wiki"].method == "cosine" and entry.sources["wiki"].cleaning() == PUBLISHED
    assert entry.evaluation.lowercase and entry.evaluation.normalize_ter


@pytest.mark.parametrize("name", ["config.yaml", "papers/sicilian.yaml"])
def test_no_model_needs_the_italian_seed(name):
    config = loaded(name, models=["staged", "final"])
    before = Models(config, "scn")
    (italian,) = (path for path in before.corpora.needs["sources.seed_ita"].downloads if "ita_Latn" in path)
    failure_record(italian).parent.mkdir(parents=True)
    failure_record(italian).write_text("It is gone.")
    after = Models(config, "scn")
    assert "seed_ita" in before.corpora.sources.keys() - after.corpora.sources.keys()
    assert after.listed == before.listed and after.corpora.training_sources(("scn", "ita"), "curated")


def test_one_more_recipe_needs_no_copy_of_the_config(tmp_path):
    plan = workflow(tmp_path, "scn", "-n", "--config", "models=final,nllb")
    assert all(f"results/scn/models/{name}" in plan for name in ("final", "nllb", "small"))
    # The corpora that share Seed's lines are drawn in turn, so that each can follow the last.
    assert re.search(r"input: .*scn-eng/test.tsv.*\n +output: results/scn/corpus/scn-ita/valid.tsv", plan)
    plan = workflow(tmp_path, "pms", "-n", config={"recipes": {"mine": {"after": "mt"}}, "models": ["mine"]})
    assert "results/pms/models/mine" in plan and "results/pms/models/mt" in plan


def test_one_more_recipe_is_refused_only_if_no_language_can_follow_it():
    assert "'final' is left out" in next(
        systems.omissions(Models(loaded("config.yaml", models="final"), "pms"))
    )
    with pytest.raises(ParlataError, match="needs 'curated' among"):
        loaded("papers/piedmontese.yaml", models="final")
    with pytest.raises(ParlataError, match="Did you mean 'final'"):
        loaded("config.yaml", models="finl")
