"""One test set's scores: spaces, references, unseen lines, checks and seeds. The texts are model-written."""

import csv
import json
from pathlib import Path

import pytest
from lxml import html
from sacrebleu import BLEU, CHRF

import invented
from parlata.errors import ParlataError
from parlata.evaluate.join import join_scores
from parlata.evaluate.scores import score_test_set
from parlata.io.files import read_json, read_lines, write_json, write_lines
from parlata.io.tables import Pair, read_table, write_pairs
from parlata.report.findings import about_scores
from parlata.report.language import report_language
from parlata.report.paper import tabulate_scores
from parlata.report.score_tables import read_score_tables
from parlata.text.spelling import respell
from parlata.wiring.report import TEMPLATES

PAIRS = invented.pairs(40, vocabulary=60)
REFERENCES = [pair.text for pair in PAIRS]
OTHERS = [" ".join(text.split()[::-1]) for text in REFERENCES]
SICILIAN = [
    Pair(
        "Oggi lu tempu è bellu assai. Dumani chiovi tutta la jurnata.",
        "Oggi il tempo è molto bello. Domani piove tutto il giorno.",
    ),
    Pair("Li picciriddi jocanu nta la chiazza dû paisi.", "I bambini giocano nella piazza del paese."),
]


def cut(words):
    return [" ".join(text.split()[(line + words) % 2 + words :]) for line, text in enumerate(REFERENCES)]


def score(folder, systems, pairs=PAIRS, languages=invented.LANGUAGES, writes=None, **given):
    """Score translations into the first language, and return the rows."""
    write_pairs(folder / "test.tsv", languages, pairs, list(pairs[-1].extra))
    for name, lines in systems.items():
        write_lines(folder / f"{name}.txt", lines)
    unused = {key: [] for key in ("reference_names", "seen", "seen_by", "comet", "metric_tables")}
    score_test_set(
        "t",
        folder / "test.tsv",
        languages[::-1],
        dict.fromkeys(systems, "raw") | (writes or {}),
        [folder / f"{name}.txt" for name in systems],
        **unused | {"comet_model": None, "lower_is_better": {}, "options": {}} | given,
        **{name: folder / name for name in ("scores", "comparisons", "sentences", "notes")},
    )
    return list(read_table(folder / "scores"))


def column(rows, key, value="score", **wanted):
    return {row[key]: row[value] for row in rows if wanted.items() <= row.items()}


def chrf(hypotheses, *references):
    return f"{CHRF().corpus_score(hypotheses, references).score:.2f}"


def with_second_references(lacking=0):
    return [
        Pair(*pair.texts, extra={"uno.2": other if line >= lacking else ""})
        for line, (pair, other) in enumerate(zip(PAIRS, OTHERS, strict=True))
    ]


def test_a_missing_line_is_an_error(tmp_path):
    with pytest.raises(ParlataError, match=r"m.txt has 39 lines, but .* has 40"):
        score(tmp_path, {"m": REFERENCES[:-1]})


def test_references_are_scored_together_and_apart(tmp_path):
    mixed = REFERENCES[:25] + OTHERS[25:]
    rows = score(tmp_path, {"m": mixed}, with_second_references(), reference_names=["speakers", "standard"])
    assert column(rows, "references", model="m", metric="chrF", space="raw") == {
        "all": "100.00",
        "speakers": chrf(mixed, REFERENCES),
        "standard": chrf(mixed, OTHERS),
    }
    signatures = column(rows, "references", "signature", metric="chrF", space="raw").values()
    assert len({signature.rpartition("test:")[2] for signature in signatures}) == 3


def test_lines_that_lack_a_reference_do_not_score_it(tmp_path):
    rows = score(tmp_path, {"m": cut(1)}, with_second_references(lacking=10), reference_names=["a", "b"])
    found = column(rows, "subset", model="m", metric="chrF", space="raw", references="b")
    assert found == {"complete": chrf(cut(1)[10:], OTHERS[10:])}
    assert "Only the 30 lines" in read_json(tmp_path / "notes")["warnings"][0]
    with pytest.raises(ParlataError, match="names 3 references"):
        score(tmp_path, {}, with_second_references(), reference_names=["a", "b", "c"])


def test_every_system_is_scored_on_the_same_unseen_lines(tmp_path):
    write_lines(tmp_path / "a.seen", ["line", "1", "2"])
    write_lines(tmp_path / "b.seen", ["line", "2", "3"])
    seen = {"seen": [tmp_path / "a.seen", tmp_path / "b.seen"], "seen_by": ["a", "b"]}
    rows = score(tmp_path, {"a": cut(1), "b": cut(2)}, **seen)
    assert column(rows, "subset", model="b", metric="chrF", space="raw") == {
        "all": chrf(cut(2), REFERENCES),
        "unseen": chrf(cut(2)[3:], REFERENCES[3:]),
        "unseen_by_a": chrf(cut(2)[2:], REFERENCES[2:]),
        "unseen_by_b": chrf(cut(2)[:1] + cut(2)[3:], REFERENCES[:1] + REFERENCES[3:]),
    }


def test_a_system_is_scored_only_in_spaces_that_its_spelling_can_reach(tmp_path):
    texts = [pair.text for pair in SICILIAN]
    systems = {space: respell(texts, "scn", space) for space in ("raw", "std", "full", "tokenized")}
    rows = score(tmp_path, systems, SICILIAN, ("scn", "ita"), {space: space for space in systems})
    spaces = {model: column(rows, "space", model=model, metric="chrF") for model in ("copy", *systems)}
    assert list(spaces["copy"]) == list(spaces["raw"]) == list(spaces["std"])
    assert {"raw", "std", "full", "tokenized"} <= spaces["copy"].keys()
    assert spaces["full"].keys() - {"folded"} == {"full"}
    assert spaces["tokenized"] == {"tokenized": "100.00"}
    assert all(spaces[space][space] == "100.00" for space in systems)
    copied = respell([pair.partner_text for pair in SICILIAN], "scn", "tokenized")
    expected = BLEU(tokenize="none").corpus_score(copied, [systems["tokenized"]]).score
    assert column(rows, "model", space="tokenized", metric="BLEU")["copy"] == f"{expected:.2f}"
    tables = read_score_tables(tmp_path / "scores", tmp_path / "comparisons")
    assert {table.space: table.own_models for table in tables if table.is_main} == {
        "raw": ["raw", "std"],
        "full": ["full"],
        "tokenized": ["tokenized"],
    }
    assert (
        "4 systems do not clearly beat" in about_scores(tables, [], {})[0]["title"]
    )  # Two lines prove nothing.


@pytest.mark.parametrize("target", ["scn", "calabrese"])
def test_the_checks_catch_what_overlap_misses(tmp_path, target):
    first, second = (pair.text for pair in SICILIAN)
    systems = {
        "joined": [first.replace(". D", " e d"), second],
        "short": [first.partition(" Dumani")[0], second],
        "silent": [first, ""],
        "english": ["The weather is very fine today. Tomorrow it will rain all day.", second],
    }
    rows = score(tmp_path, systems, SICILIAN, (target, "ita"))
    assert [*map(float, column(rows, "model", metric="dropped").values())] == [0, 0, 50, 50, 0]
    assert [*map(float, column(rows, "model", metric="right_language").values())] == [0, 100, 100, 50, 50]
    assert column(rows, "model", metric="source_chrF")["copy"] == "100.00"
    by_line = column(read_table(tmp_path / "sentences"), "line", model="short", metric="dropped")
    assert by_line == {"1": "100.00", "2": "0.00"}


def test_outside_scores_get_intervals_and_tests_in_their_own_direction(tmp_path):
    rows = (f"{5 + line % 3},5;{line % 2},25" for line in range(40))
    write_lines(tmp_path / "errors.csv", ["Copy;m", *rows])
    given = {"metric_tables": [tmp_path / "errors.csv"], "lower_is_better": {"errors": True}}
    scored = score(tmp_path, {"m": cut(1), "other": cut(2)}, **given)
    assert column(scored, "model", metric="errors") == {"copy": "6.4750", "m": "0.7500"}
    verdicts = column(read_table(tmp_path / "comparisons"), "metric", "verdict", model="m", space="raw")
    assert verdicts == dict.fromkeys(["BLEU", "chrF", "chrF++", "TER", "errors"], "better")
    assert column(read_table(tmp_path / "sentences"), "line", model="m", metric="errors")["2"] == "1.2500"
    assert "no column for other" in json.dumps(read_json(tmp_path / "notes"))


@pytest.fixture
def joined(tmp_path):
    """The tables of a base and of two seeds of a model that is worse."""
    score(tmp_path, {"base": REFERENCES, "m": cut(1), "m.seed2": cut(3)})
    tables = [tmp_path / f"{name}.tsv" for name in ("scores", "comparisons", "seeds", "forgetting")]
    recipes = {"base": "base", "m": "m", "m.seed2": "m"}
    join_scores(
        [tmp_path / "scores"], [tmp_path / "comparisons"], recipes, [("m", "duo-uno", "base")], *tables
    )
    return tables


def test_seeds_are_summed_up_and_forgetting_is_tested(joined):
    _, _, high, low = map(float, column(read_table(joined[0]), "model", metric="chrF", space="raw").values())
    [spread] = [row for row in read_table(joined[2]) if (row["metric"], row["space"]) == ("chrF", "raw")]
    figures = [float(spread[key]) for key in ("seeds", "mean", "sd", "min", "max")]
    assert figures == pytest.approx([2, (high + low) / 2, (high - low) / 2**0.5, low, high], abs=0.006)
    forgetting = {(row["model"], row["against"], row["verdict"]) for row in read_table(joined[3])}
    assert forgetting == {("m", "base", "worse")}


def test_seeds_forgetting_bases_and_ratings_reach_the_page_and_the_paper(joined, tmp_path):
    (tmp_path / "base").mkdir()
    base = {"name": "maker/large", "revision": "abc", "licence": None}
    training = {
        "parameters": 9,
        "stages": [],
        "base": base,
        "added_tokens": ["<uno>"],
        "added_characters": [],
    }
    write_json(tmp_path / "base/training.json", training)
    corpus = {
        "sources": [],
        "corpora": [],
        "findings": [],
        "mono": {"kept": 0},
        "lang": "uno",
        "encoder": None,
        "withheld": [],
    }
    write_json(tmp_path / "summary", corpus)
    write_lines(tmp_path / "agreement.tsv", ["question\talpha", "simulated\t0.71"])
    report_language(
        tmp_path / "summary",
        joined,
        *([tmp_path / name] for name in ("test.tsv", "sentences", "notes")),
        compared=[["m"]],
        translations=[tmp_path / "m.txt"],
        models=[tmp_path / "base"],
        ratings=[tmp_path / "agreement.tsv"],
        error_metrics=[],
        omissions=[],
        max_steps=5,
        logs=tmp_path,
        templates=list(map(Path, TEMPLATES)),
        page=tmp_path / "report.html",
        public_page=tmp_path / "public.html",
        warned=tmp_path / "findings.json",
    )
    page = html.parse(tmp_path / "report.html")
    shown = {part.get("id"): " ".join(part.text_content().split()) for part in page.iter("section")}
    lost = column(read_table(joined[3]), "metric", "difference", space="raw")["chrF"]
    assert f"m on t duo-uno: {lost[1:]} chrF below base." in shown["first"] and "trial run" in shown["first"]
    assert "m less base" in shown["forgetting"] and lost in shown["forgetting"]
    assert "From maker/large abc Added tokens: 1. <uno> Not trained." in shown["models"]
    assert "0.71" in shown["ratings"]

    spread = next(read_table(joined[2]))
    tabulate_scores(*joined[:3], [], tmp_path / "tables")
    name = tmp_path / "tables/t.duo-uno.raw.all.all"
    assert f"2 seeds {spread['mean']} ± {spread['sd']}" in shown["scores"]
    assert rf"2 seeds & ${spread['mean']} \pm {spread['sd']}$" in Path(f"{name}.tex").read_text()
    *_, last = csv.DictReader(read_lines(Path(f"{name}.csv")))
    assert (last["BLEU"], last["BLEU sd"]) == (spread["mean"], spread["sd"])
