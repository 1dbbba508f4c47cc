"""Rating sheets. Every rating here is simulated."""

import math
import shutil
import zipfile

import numpy as np
import pytest
from scipy import stats

import invented
from invented import LANGUAGES
from parlata import ROOT
from parlata.errors import ParlataError
from parlata.evaluate.columns import SCORES, SENTENCES
from parlata.io.files import write_lines
from parlata.io.tables import read_table, write_pairs, write_table
from parlata.people.rating import statistics
from parlata.people.rating.analysis import analyse_ratings
from parlata.people.rating.outgoing import export_rating
from speakers import filling, rows_of, through_libreoffice

PAIRS = invented.pairs(24)
RATERS = ["simulated-1", "simulated-2"]
TABLES = ("systems", "agreement", "correlations", "ratings")
# A system keeps so many of the reference's words. Each translation's adequacy is that number.
WORDS = {"strongest": 4, "middling": 3, "weakest": 2}


def export(folder, words=WORDS, metric="length", size=20):
    write_pairs(folder / "test", LANGUAGES, PAIRS)
    for system, count in words.items():
        write_lines(folder / system, (" ".join(pair.text.split()[:count]) for pair in PAIRS))
    scores = words | {"copy": 1}
    condition = ["test", "duo-uno", "raw", "all", "all", metric]
    write_table(folder / "scores", SCORES, ([s, *condition, str(n), "", "", ""] for s, n in scores.items()))
    by_line = ([s, str(line + 1), metric, str(n)] for s, n in scores.items() for line in range(len(PAIRS)))
    write_table(folder / "sentences", SENTENCES, by_line)
    test = "test", folder / "test", LANGUAGES[::-1], list(words), [folder / system for system in words]
    export_rating(*test, folder / "scores", folder / "sentences", size, RATERS, folder, folder / "list")
    return [folder / row["sheet"] for row in read_table(folder / "list")]


def rate(rows):
    for row in rows:
        copied = row["translation"] == row["source"]
        adequacy = 1 if copied else min(5, len(row["translation"].split()))
        row |= {"adequacy": adequacy, "fluency": "3", "language": "No" if copied else "yes"}


def analysed(folder, store=None):
    store = store or folder
    files = (
        {path.relative_to(store / name).as_posix(): "" for path in (store / name).rglob("*.*")}
        for name in ("returned", "keys")
    )
    analyse_ratings(store, *files, *(folder / f"{name}.tsv" for name in TABLES), folder / "notes")
    return {name: list(read_table(folder / f"{name}.tsv")) for name in TABLES}


def means(tables, criterion):
    return {row["system"]: float(row["mean"]) for row in tables["systems"] if row["criterion"] == criterion}


def test_a_sheet_does_not_give_the_system_away(tmp_path):
    sheets = export(tmp_path)
    with zipfile.ZipFile(sheets[0]) as book:
        everything = b"".join(map(book.read, book.namelist())).decode() + sheets[0].name
    assert not any(system in everything for system in WORDS)
    first, second = map(rows_of, sheets)
    assert len(first) == 20 * 5 and [row["source"] for row in first] != [row["source"] for row in second]
    assert {n % 5 for n, row in enumerate(first) if row["source"] == row["translation"]} == set(range(5))
    renamed = rows_of(export(tmp_path, {"c": 2, "b": 3, "a": 4})[0])
    assert [row["translation"] for row in renamed] == [row["translation"] for row in first]


def test_systems_that_agree_share_a_row_and_its_rating(tmp_path):
    with filling(export(tmp_path, {"one": 3, "twin": 3})[0], tmp_path / "returned/a.xlsx") as rows:
        rate(rows)
    tables = analysed(tmp_path)
    assert len(rows) == 20 * 3 and not tables["agreement"]
    assert means(tables, "adequacy") == {"(reference)": 5, "one": 3, "twin": 3, "copy": 1}


def test_sorted_and_shortened_sheets_give_the_planted_order_after_libreoffice(tmp_path):
    for sheet in export(tmp_path):
        with filling(sheet, tmp_path / "returned" / sheet.name) as rows:
            rate(rows)
            rows[:] = sorted(rows[5:], key=lambda row: row["translation"])
    through_libreoffice(
        shutil.move(tmp_path / "returned" / sheet.name, tmp_path / "b.xlsx"), tmp_path / "returned"
    )
    tables = analysed(tmp_path)
    assert means(tables, "adequacy") == {"(reference)": 5, **WORDS, "copy": 1}
    assert means(tables, "language")["copy"] == 0
    assert [(row["alpha"], row["same_answer"], row["raters"]) for row in tables["agreement"]] == [
        (alpha, "1.000", "simulated-1, simulated-2") for alpha in ("1.000", "", "1.000")
    ]
    adequacy = [row for row in tables["correlations"] if row["criterion"] == "adequacy"]
    assert [(row["level"], row["value"], row["points"]) for row in adequacy] == [
        *[("sentence", "1.000", "80")] * 2,
        *[("system", "1.000", "4")] * 2,
    ]


def test_a_retrained_system_starts_a_new_round_and_a_new_metric_joins_the_old(tmp_path):
    for name, words in (("a", {"model": 2}), ("b", {"model": 4})):
        with filling(export(tmp_path, words, size=4)[0], tmp_path / f"returned/{name}.xlsx") as rows:
            rate(rows)
    export(tmp_path, {"model": 4}, metric="later", size=4)
    tables = analysed(tmp_path)
    own = [row for row in tables["systems"] if (row["system"], row["criterion"]) == ("model", "adequacy")]
    assert [(row["round"], row["mean"]) for row in own] == [
        ("test.duo-uno.1", "2.000"),
        ("test.duo-uno.2", "4.000"),
    ]
    metrics = {(row["round"][-1], row["metric"]) for row in tables["correlations"]}
    assert metrics == {("1", "length"), ("2", "length"), ("2", "later")}


def test_one_sheet_filled_twice_needs_its_raters_told_apart(tmp_path):
    for name, points in (("a", 4), ("b", 5)):
        with filling(export(tmp_path)[0], tmp_path / f"returned/{name}.xlsx") as rows:
            rows[0]["fluency"] = points
    with pytest.raises(ParlataError, match=r"row 2: 'simulated-1' rated it differently in a\.xlsx, row 2"):
        analysed(tmp_path)
    (tmp_path / "returned/simulated-3").mkdir()
    shutil.move(tmp_path / "returned/b.xlsx", tmp_path / "returned/simulated-3")
    assert [(r["mean"], r["raters"]) for r in analysed(tmp_path)["systems"]] == [
        ("4.500", "simulated-1, simulated-3")
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"adequacy": 3.5}, "row 2: '3.5' under 'adequacy' is none of 1, 2, 3, 4, 5"),
        ({"language": 4}, "row 2: '4' under 'language' is none of no, partly, yes"),
        ({"adequacy": 3, "id": "7"}, "row 2: its id was changed"),
        ({"adequacy": 3, "id": "rating1-00000000-0-a"}, "has no key"),
        ({"adequacy": 3, "translation": " ".join(PAIRS[0].text.split()[:2])}, "another row's translation"),
    ],
)
def test_an_unclear_rating_is_named(tmp_path, change, message):
    with filling(export(tmp_path, size=24)[0], tmp_path / "returned/a.xlsx") as rows:
        rows[0] |= change
    with pytest.raises(ParlataError, match=message):
        analysed(tmp_path)


def test_alpha_equals_krippendorffs_worked_example():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(value) for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    alpha, _ = statistics.agreement([[unit] for unit in units if len(unit) > 1], [1, 2, 3, 4, 5])
    assert alpha.value == pytest.approx(0.815, abs=0.0005) and alpha.low < alpha.value < alpha.high


@pytest.mark.parametrize(("name", "theirs"), [("pearson", stats.pearsonr), ("kendall", stats.kendalltau)])
def test_correlations_and_their_intervals_match_scipys(name, theirs):
    chance = np.random.default_rng(0)
    ratings = chance.integers(1, 6, size=(30, 4))
    points = np.stack(
        [ratings + chance.normal(size=(30, 4)) * 2 + chance.normal(size=(30, 1)), ratings], axis=2
    )

    def coefficient(sentences):
        return theirs(*points[sentences].reshape(-1, 2).T).statistic

    ours = statistics.sentence_correlation(points.tolist(), name)
    resampled = stats.bootstrap([np.arange(30)], coefficient, n_resamples=400, method="percentile", rng=1)
    assert ours.value == pytest.approx(coefficient(slice(None)))
    assert ours[1:] == pytest.approx(tuple(resampled.confidence_interval), abs=0.03)


def test_a_small_samples_interval_holds_its_value():
    points = [[(n, 1), (50 + 3 * n % 8, 3)] for n in range(8)]
    value, low, high = statistics.sentence_correlation(points, "kendall")
    assert low <= value <= high


def test_few_systems_give_a_wide_interval_or_none():
    points = [(30, 2.0), (35, 3.1), (41, 2.9), (44, 4.0), (50, 4.2)]
    theirs = stats.pearsonr(*zip(*points, strict=True))
    ours = statistics.system_correlation(points, "pearson")
    assert ours == pytest.approx((theirs.statistic, *theirs.confidence_interval()), abs=1e-6)
    assert math.isnan(statistics.system_correlation(points[:3], "pearson").low)


def test_a_key_and_a_sheet_of_format_1_still_open(tmp_path):
    tables = analysed(tmp_path, ROOT / "tests/stored/rating-format-1")
    assert means(tables, "adequacy") == {"(reference)": 5, **WORDS, "copy": 1}
    assert {row["metric"] for row in tables["correlations"]} == {"length"}
