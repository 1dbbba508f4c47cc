import csv
import json

import pytest
import yaml
from translate.storage.tmx import tmxfile

from invented import LANGUAGES
from invented import pairs as invent
from parlata.corpus.permissions import Terms, check_permissions
from parlata.corpus.training import MONO_COLUMNS
from parlata.io.files import read_lines, write_lines
from parlata.io.tables import Pair, write_pairs, write_table
from parlata.report.release.write import Task, write_release

OPEN = [Pair('=veru, "sì" <&>', "- Veni ccà", "Città", score=0.75), *invent(5, seed=1)]
CLOSED, GONE, OUTSIDE = invent(6, seed=2, documents=1), invent(1, seed=3), invent(2, seed=4)


def from_sources(**sources):
    return [
        Pair(*pair.texts, pair.document, "", pair.score, {"source": name})
        for name, pairs in sources.items()
        for pair in pairs
    ]


def release(folder, outside_is_open):
    parts = {
        "train": from_sources(open=OPEN[:4], closed=CLOSED[:3]),
        "valid": from_sources(closed=CLOSED[3:4]),
        "test": from_sources(closed=CLOSED[4:5], open=OPEN[4:], gone=GONE),
    }
    for part, pairs in parts.items():
        write_pairs(folder / f"{part}.tsv", LANGUAGES, pairs, ["source"])
    write_pairs(
        folder / "out", LANGUAGES, [Pair(*OUTSIDE[0].texts, extra={"uno.2": "Other"}), OUTSIDE[1]], ["uno.2"]
    )
    sentences = [["open", "", "uno", "Nuda frasa."], ["closed", "", "uno", CLOSED[5].text]]
    write_table(folder / "mono", MONO_COLUMNS, sentences)
    write_lines(folder / "a", ["Secret one.", "Fine.", CLOSED[0].text.lower(), "Secret two."])
    write_lines(folder / "b", ["=Secret three.", ""])
    tasks = [
        Task(
            name=name, drawn=name == "test", direction=LANGUAGES[::-1], table=folder / table, outputs=outputs
        )
        for name, table, outputs in (
            ("test", "test.tsv", {"small": folder / "a"}),
            ("outside", "out", {"source": folder / "b"}),
        )
    ]
    sources = {"open": Terms(licence="CC BY | <b>", redistributable=True), "closed": Terms(type="journal")}
    tables = [folder / f"{part}.tsv" for part in parts]
    test_sets = {"outside": Terms(redistributable=outside_is_open)}
    (folder / "open").mkdir()
    write_pairs(links := folder / "open/links", LANGUAGES, OPEN)
    permissions, report = folder / "permissions", folder / "report"
    check_permissions(sources, test_sets, [links], [links], [folder / "none"], tables[1:], permissions)
    report.touch()
    write_release("uno", tables, folder / "mono", tasks, [], permissions, report, folder / "release")
    return folder / "release"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def released(tmp_path):
    return release(tmp_path, outside_is_open=True)


def test_the_four_forms_hold_the_same_pairs(released):
    corpus, texts = released / "corpus/uno-duo", [pair.texts for pair in OPEN[:4]]
    header, *body = rows(corpus / "train.csv")
    assert header == ["source", "target", "similarity", "article_title"] and body[0][2:] == ["0.75", "Città"]
    assert [(row[1], row[0]) for row in body] == [tuple(f"'{text}" for text in texts[0]), *texts[1:]]
    assert [
        (unit.source, unit.target) for unit in tmxfile.parsefile(str(corpus / "train.tmx")).units
    ] == texts
    assert [
        tuple(json.loads(line)["translation"].values()) for line in read_lines(corpus / "train.jsonl")
    ] == texts
    assert list(zip(*(read_lines(corpus / f"train.{code}.txt") for code in LANGUAGES), strict=True)) == texts
    assert list(read_lines(released / "monolingual/uno.txt")) == ["Nuda frasa."]


def test_translations_keep_their_line_numbers_and_every_reference(released):
    assert rows(released / "translations/test.duo-uno.csv") == [
        ["id", "source", "reference", "small"],
        ["2", *OPEN[4].texts[::-1], "Fine."],
        ["3", *OPEN[5].texts[::-1], ""],
    ]
    assert rows(released / "translations/outside.duo-uno.csv") == [
        ["id", "source", "reference", "reference_2", "system_source"],
        ["1", *OUTSIDE[0].texts[::-1], "Other", "'=Secret three."],
        ["2", *OUTSIDE[1].texts[::-1], "", ""],
    ]
    exact = json.loads(next(read_lines(released / "translations/outside.duo-uno.jsonl")))
    assert (exact["id"], exact["system_source"]) == (1, "=Secret three.")


def test_withheld_text_is_in_no_file(tmp_path):
    files = filter(lambda path: path.is_file(), release(tmp_path, outside_is_open=False).rglob("*"))
    everything = "".join(path.read_text(encoding="utf-8") for path in files).lower()
    secrets = [text for pair in CLOSED + GONE + OUTSIDE for text in pair.texts]
    secrets += ["Secret", CLOSED[0].document]
    assert OPEN[1].text.lower() in everything and not [text for text in secrets if text.lower() in everything]


def test_the_card_gives_sources_licences_and_counts(released):
    _, header, card = (released / "README.md").read_text(encoding="utf-8").split("---\n", 2)
    paths = [file["path"] for config in yaml.safe_load(header)["configs"] for file in config["data_files"]]
    assert paths == ["corpus/uno-duo/train.jsonl", "corpus/uno-duo/test.jsonl", "monolingual/uno.jsonl"]
    for line in (
        "**Withheld:** closed, earlier text of gone.",
        r"| CC BY \| \<b\> | released |",
        "| gone | no longer there | not stated | withheld |",
        "| uno-duo | closed | 3 | 1 | 1 | withheld |",
        "| test.duo-uno | 2 | 2 | 1 |",
    ):
        assert line in card
