"""Other systems' files, and the mistakes that a config can make about them."""

import json

import pyarrow.parquet
import pytest

import invented
from parlata.config.load import load_config
from parlata.errors import ParlataError
from parlata.evaluate.imported import find_seen, import_translations
from parlata.io.files import read_lines, write_lines
from parlata.io.tables import read_table, write_pairs

PAIRS = invented.pairs(5, lengths=(8, 12))
PAIRS.append(PAIRS[0])
OUTPUTS = ["one", "", "three", "four", "five", "six"]
ROWS = [f"{pair.text};{output}" for pair, output in zip(PAIRS, OUTPUTS, strict=True)]


@pytest.fixture
def table(tmp_path):
    write_pairs(tmp_path / "test.tsv", invented.LANGUAGES, PAIRS)
    return tmp_path / "test.tsv"


def imported(table, name, text, column=None):
    table.with_name(name).write_bytes(text.encode())
    import_translations(table.with_name(name), column, table, invented.LANGUAGES, table.with_name("out"))
    return list(read_lines(table.with_name("out")))


def test_only_a_line_feed_ends_a_translation(table):
    text = "\ufeffone\r\n\r\nth\rree\r\nfo\u2028ur\r\nfive\r\nsix\r\n\r\n"
    assert imported(table, "a.txt", text) == ["one", "", "th ree", "fo ur", "five", "six"]


def test_rows_are_matched_by_their_source_in_any_order(table):
    rows = ["My results", "", "Source;Mine", *ROWS[4::-1], "Not in the test set.;other", ROWS[5].upper()]
    assert imported(table, "a.csv", "\n".join(rows), "mine") == [*OUTPUTS[:5], "SIX"]


def test_without_sources_rows_are_taken_in_order(table):
    rows = ["id,mine", *(f"{number},{output}" for number, output in enumerate(OUTPUTS))]
    assert imported(table, "a.csv", "\n".join(rows), "mine") == OUTPUTS


@pytest.mark.parametrize(
    ("name", "rows", "column", "message"),
    [
        ("a.txt", [*OUTPUTS, "seven"], None, "a.txt has 7 lines, but .* has 6"),
        ("a.csv", ["source;mine", *ROWS], None, "a.csv is a table. Name the 'column'"),
        ("a.csv", ["source;mine", *ROWS], "mien", "no column 'mien'. Did you mean 'mine'"),
        ("a.csv", ["source;mine", *ROWS[:2], *ROWS[3:]], "mine", "no row for line 3 of the test set"),
        ("a.csv", ["id;mine", "1;one"], "mine", "has 1 rows for 6 test lines"),
        ("a.csv", ["mine;Mine", *ROWS], "mine", "2 columns are headed 'mine'"),
        ("a.csv", ["source;mine", *ROWS[:5], ROWS[5] + "; and more"], "mine", "line 7: 3 cells"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(table, name, rows, column, message):
    with pytest.raises(ParlataError, match=message):
        imported(table, name, "\n".join(rows), column)


def test_seen_lines_are_found_however_they_were_written(table, tmp_path):
    write_lines(tmp_path / "a.txt", [PAIRS[0].text.upper(), f"{PAIRS[1].text} {PAIRS[2].text}", "Other."])
    write_lines(tmp_path / "b.jsonl", [json.dumps({"translation": {"duo": PAIRS[4].partner_text}})])
    find_seen([tmp_path / "a.txt", tmp_path / "b.jsonl"], table, invented.LANGUAGES, tmp_path / "seen")
    assert [row["line"] for row in read_table(tmp_path / "seen")] == ["1", "2", "3", "5", "6"]
    write_lines(tmp_path / "c.json", [json.dumps([{"text": f"Altru.\n{PAIRS[3].text}"}], indent=1)])
    pyarrow.parquet.write_table(pyarrow.table({"x": [PAIRS[4].text]}), tmp_path / "d.parquet")
    find_seen([tmp_path / "c.json", tmp_path / "d.parquet"], table, invented.LANGUAGES, tmp_path / "seen")
    assert [row["line"] for row in read_table(tmp_path / "seen")] == ["4", "5"]
    write_lines(tmp_path / "a.tmx", ["<tmx/>"])
    with pytest.raises(ParlataError, match=r"a\.tmx is in a format \(TMX\) that is not read here"):
        find_seen([tmp_path / "a.tmx"], table, invented.LANGUAGES, tmp_path / "seen")
    write_lines(tmp_path / "a.txt", [""])
    with pytest.raises(ParlataError, match=r"a\.txt has no text"):
        find_seen([tmp_path / "a.txt"], table, invented.LANGUAGES, tmp_path / "seen")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("copy", {}, "this name belongs"),
        ("other", {"test_set": "outsid"}, "Did you mean 'outside'?"),
        ("other", {"direction": "uno-ita"}, "'outside' has no uno-ita, only duo-uno, uno-duo."),
        ("other", {"path": "nowhere.txt"}, "there is no file nowhere.txt"),
    ],
)
def test_a_config_that_would_score_nothing_is_refused(table, name, change, message):
    given = {"partner": "duo", "path": str(table)}
    output = {"test_set": "outside", "direction": "uno-duo", "path": str(table)} | change
    entry = {
        "sources": {"books": {"type": "parallel", **given}},
        "test_sets": {"outside": given},
        "evaluation": {"systems": {name: {"outputs": [output]}}},
    }
    with pytest.raises(ParlataError) as refusal:
        load_config({"languages": {"uno": entry}})
    assert message in str(refusal.value)
