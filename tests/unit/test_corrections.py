"""The table of corrections, from the user's file to the corpus."""

import csv

import pytest
from openpyxl import Workbook

import invented
from invented import LANGUAGES
from parlata import ROOT
from parlata.config.filters import CURATED
from parlata.corpus.clean import clean_pairs
from parlata.corpus.training import select_pairs, select_sentences
from parlata.errors import ParlataError
from parlata.io.files import write_lines
from parlata.io.notes import Notes
from parlata.io.tables import MonoText, Pair, read_pairs, read_table, write_mono, write_pairs, write_table
from parlata.people.review.outcomes import check_corrections
from parlata.people.review.table import gather_corrections, read_corrections
from parlata.people.review.verdicts import Verdict

HEADER = ["action", "uno", "duo", "fix uno", "fix duo"]
A, B, C, HELD, *REST = [Pair(*pair.texts, "book.pdf#1") for pair in invented.pairs(10)]
COPY = Pair("Bibbidi, bòbbidi bu!", "Bibbidi, bòbbidi bu!", "book.pdf#1")  # The filters reject it.
LINKS = [A, B, C, COPY, HELD, *REST]


class Built:
    """The corpus that these rows of a table, and these verdicts of sheets, make of `links`."""

    def __init__(self, folder, rows, links=LINKS, unaligned=(), sheets=(), header=HEADER):
        with (folder / "fixes.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        at = folder.joinpath
        write_table(at("reviews"), Verdict._fields, sheets)
        write_pairs(at("aligned"), LANGUAGES, links)
        write_pairs(at("test"), LANGUAGES, [HELD])
        write_mono(at("mono"), (MonoText("1", "book.pdf#1", *text) for text in unaligned))
        table, rows, notes = {str(at("fixes.csv")): ""}, at("corrections"), at("notes")
        gather_corrections(table, list(LANGUAGES), ["book"], rows, at("reading"), at("reviews"))
        clean_pairs("book", at("aligned"), CURATED, at("pairs"), at("rejected"), notes, rows, at("mono"))
        guarded = [at("test")], ["test"], []
        select_pairs(
            [at("pairs")], ["book"], LANGUAGES, [at("test")], *guarded, at("train"), at("removed"), notes
        )
        select_sentences([at("mono")], ["book"], *guarded, at("alone"), at("gone"), notes, rows)
        tables = ([at(name)] for name in ("rejected", "pairs", "train", "removed"))
        check_corrections(
            rows, at("reading"), *tables, at("gone"), [at("test")], at("outcomes"), at("estimates"), notes
        )
        self.train = [pair.texts for pair in read_pairs(at("train"))]
        self.rejected = {pair.texts: pair.extra["reason"] for pair in read_pairs(at("rejected"))}
        self.alone = [row["text"] for row in read_table(at("alone"))]
        self.outcomes = [row["outcome"] for row in read_table(at("outcomes"))]
        self.warnings = "\n".join(Notes.read([notes]).warnings)


def on_sheet(pair, verdict, fix=""):
    return Verdict(pair.id, verdict, "book", pair.document, "", *LANGUAGES, *pair.texts, fix, "", "", pair.id)


def test_rows_keep_drop_and_fix_pairs_however_they_are_typed(tmp_path):
    rows = [
        ["Keep", "bibbidi bobbidi bu", "BIBBIDI BOBBIDI BU"],
        ["drop", *A.texts],
        ["", B.text.lower(), B.partner_text.upper(), "Quite new."],
    ]
    built = Built(tmp_path, rows)
    assert built.train == [("Quite new.", B.partner_text), C.texts, COPY.texts, *(x.texts for x in REST)]
    assert built.rejected == {A.texts: "corrections"}
    assert built.outcomes == ["train", "corrections", "train"] and not built.warnings


def test_one_text_names_its_sentence_wherever_it_stands(tmp_path):
    links = [Pair(f"{A.text} {B.text}", f"{A.partner_text} {B.partner_text}"), B, C, COPY, *REST]
    rows = [["fix", B.text, "", "Quite new."], ["drop", "", C.partner_text], ["drop", REST[0].text[:20]]]
    unaligned = [("uno", B.text), ("duo", C.partner_text), ("uno", C.text)]
    built = Built(tmp_path, rows, links, unaligned)
    assert [text for text, _ in built.train[:3]] == [f"{A.text} Quite new.", "Quite new.", REST[0].text]
    assert built.alone == ["Quite new.", C.text]
    assert built.outcomes == ["train (2), monolingual", "corrections, monolingual", "no match"]
    assert "No pair has these texts: fixes.csv, row 4." in built.warnings


def test_mending_a_sentence_vouches_for_no_pair(tmp_path):
    rows = [["fix", COPY.text, "", "Bibbidi bòbbidi bu."], ["fix", A.text, "", "Quite new."]]
    built = Built(tmp_path, rows, sheets=[on_sheet(A, "rejected")])
    assert sorted(built.rejected.values()) == ["copy", "reviewer"]
    assert "Still rejected as copy: fixes.csv, row 2." in built.warnings


def test_a_row_survives_a_new_alignment_but_invents_no_pair(tmp_path):
    merged = Pair(f"{A.text} {B.text}", B.partner_text, "book.pdf#2")
    rows = [["keep", *A.texts], ["keep", C.text[:25], C.partner_text[:25]]]
    built = Built(tmp_path, rows, [merged, C, *REST], [("duo", A.partner_text)])
    assert built.train == [C.texts, *(x.texts for x in REST), A.texts]
    assert built.rejected == {merged.texts: "overlaps_reviewed"} and built.outcomes == ["train", "no match"]


def test_a_row_with_its_document_adds_what_the_reader_left_out(tmp_path):
    header = [*HEADER[:3], "source", "document"]
    rows = [["keep", "A heading", "Un titolo", "book", "book.pdf"], ["keep", "A", "B", "book", "other.pdf"]]
    built = Built(tmp_path, rows, header=header)
    assert built.train[-1] == ("A heading", "Un titolo") and built.outcomes == ["train", "no match"]


def test_no_row_passes_the_guard_or_changes_a_frozen_set(tmp_path):
    leaking = Pair(HELD.text, HELD.text, "book.pdf#1")
    rows = [["keep", *leaking.texts], ["fix", *HELD.texts, "Quite new.", "Tutto nuovo."]]
    rows += [["fix", *A.texts, "", HELD.partner_text]]
    built = Built(tmp_path, rows, [*LINKS, leaking])
    assert built.train == [x.texts for x in (B, C, *REST)] and built.outcomes == ["leak", "frozen", "leak"]
    assert "guard keeps them out of training: fixes.csv, row 2; fixes.csv, row 4." in built.warnings
    assert "frozen sets stay as they were: fixes.csv, row 3." in built.warnings


def test_the_table_outranks_the_sheets_and_says_so(tmp_path):
    sheets = [on_sheet(A, "rejected"), on_sheet(B, "fixed", "Quite new."), on_sheet(C, "fixed", "Newer.")]
    sheets += [on_sheet(Pair("Gone.", "Andato.", "other.pdf"), "accepted")]
    rows = [["keep", *A.texts], ["drop", "Quite new.", B.partner_text], ["fix", *C.texts, "", "Nuovo."]]
    built = Built(tmp_path, rows, sheets=sheets)
    assert built.train[:2] == [A.texts, ("Newer.", "Nuovo.")]
    assert built.outcomes == ["overruled", "overruled", "train", "no match", "train", "corrections", "train"]
    assert "Overruled" in built.warnings and "no longer in the sources" in built.warnings


def test_rows_can_be_copied_from_the_results_and_mended_where_they_stand(tmp_path):
    header = ["id", "document", "score", "uno", "duo", "reason", "action"]
    rows = [
        [COPY.id, "", "", *COPY.texts, "copy", "keep"],
        [A.id, "", "", "Quite new.", A.partner_text, "", "fix"],
    ]
    rows += [
        [B.id, *[""] * 5, "drop"],
        ["1.2E+15", "", "", *C.texts, "", "drop"],
        [HELD.id, "", "", *HELD.texts],
    ]
    built = Built(tmp_path, rows, header=header)
    assert built.train[:2] == [("Quite new.", A.partner_text), COPY.texts]
    assert built.warnings == "fixes.csv: rows with no action: 1. The first is row 6."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [["keep", *A.texts], ["drop", A.text.upper(), A.partner_text]],
            "row 3 contradicts fixes.csv, row 2",
        ),
        ([["fix", *A.texts, "One."], ["fix", *A.texts, "Two."]], "row 3 contradicts"),
        ([["kep", *A.texts]], "row 2: 'kep' is no action"),
        ([["fix", *A.texts]], "row 2: it has no new text"),
        ([["drop"]], "row 2: it names no pair"),
        ([["drop", "Yes", " yes", "Sì"]], "row 2: it has both 'drop' and a fix"),
        ([["keep", *"abcde"]], "row 2: it has more cells than the header"),
    ],
)
def test_an_unclear_row_stops_the_run_and_is_named(tmp_path, rows, message):
    with pytest.raises(ParlataError, match=message):
        Built(tmp_path, rows)


def read(path):
    noted = Notes()
    rows = read_corrections(path, ["scn", "eng", "ita"], ["journal"], noted)
    return [(x.verdict, x.language, x.partner, *x.judged, *x.fixes) for x in rows], noted.warnings


def test_any_spreadsheet_reads_alike(tmp_path):
    rows = [["My corrections"], [], ["English", "Action", "Sicilian (scn)", "Fixed_Sicilian", "itq"]]
    rows += [["Yes, yes.", " FIX ", "Si, si.", "Sì, sì."], ["action", "drop"]]
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for name, separator in (("a.csv", ";"), ("a.tsv", "\t")):
        write_lines(tmp_path / name, (separator.join(row) + "\r" for row in rows))
    for name in ("a.xlsx", "a.csv", "a.tsv"):
        found, warnings = read(tmp_path / name)
        assert found == [
            ("fixed", "scn", "eng", "Si, si.", "Yes, yes.", "Sì, sì.", ""),
            ("rejected", "eng", "", "action", "", "", ""),
        ]
        assert warnings == [f"{name}: these columns were not read: itq."]


def test_a_table_with_no_header_is_told_which_to_have(tmp_path):
    write_lines(tmp_path / "a.csv", ["keep,Sì.,Yes."])
    with pytest.raises(ParlataError, match="headings action, scn, eng, ita, fix scn"):
        read(tmp_path / "a.csv")


def test_a_table_of_format_1_still_opens():
    assert read(ROOT / "tests/stored/corrections-format-1/corrections.csv") == (
        [
            ("accepted", "scn", "eng", "Sì, sì.", "Yes, yes.", "", ""),
            ("fixed", "scn", "eng", "Bon jomu.", "Good day.", "Bon jornu.", ""),
            ("rejected", "eng", "", "Printed in Italy.", "", "", ""),
            ("rejected", "", "", "", "", "", ""),
            ("accepted", "scn", "ita", "Lu mari", "Il mare", "", ""),
        ],
        [],
    )
