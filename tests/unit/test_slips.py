import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import invented
from parlata.config.texts import Layout
from parlata.errors import ParlataError
from parlata.io.files import read_lines, write_lines
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, read_pairs
from parlata.sources import slips
from parlata.sources.offsets import find_stretches
from parlata.sources.parallel import read_parallel, read_test_set
from parlata.text.tidy import tidy
from support import shared

# The two languages share no word, so only the lengths can tell.
OURS, THEIRS = zip(*(pair.texts for pair in invented.pairs(600, lengths=(3, 30))), strict=True)


def slipped(lines, lost, added):
    """As many lines as before, and those in between one line early."""
    lines = [line for number, line in enumerate(lines) if number != lost]
    lines.insert(added, "Something else.")
    return lines


def files(folder, *columns):
    paths = [folder / f"{number}.txt" for number in range(len(columns))]
    for path, lines in zip(paths, columns, strict=True):
        write_lines(path, lines)
    return paths[:-1], paths[-1:]


def source(folder, paths, languages=invented.LANGUAGES):
    read_parallel(*paths, languages, Layout(), *(folder / name for name in ("links", "mono", "notes")))
    return list(read_pairs(folder / "links")), Notes.read([folder / "notes"])


def held_out(folder, paths, languages=invented.LANGUAGES):
    read_test_set(*paths, languages, Layout(), folder / "table", folder / "notes")


def named_line(message):
    return int(str(message).partition("near 0.txt:")[2].split()[0].rstrip(":."))


@settings(max_examples=15)
@given(st.integers(0, 250), st.integers(350, 599), st.booleans())
def test_a_source_that_slips_is_realigned_and_no_row_is_lost(tmp_path_factory, first, last, is_early):
    folder = tmp_path_factory.mktemp("slip")
    theirs = slipped(THEIRS, *((first, last) if is_early else (last, first)))
    pairs, notes = source(folder, files(folder, OURS, theirs))
    kept = {pair.texts for pair in pairs if not pair.extra[FLAW]}
    assert len(pairs) == 600 and len(kept) >= 585
    assert kept <= set(zip(OURS, THEIRS, strict=True))
    assert abs(named_line(notes.warnings[0]) - first) <= 4


def test_a_slip_is_followed_from_one_window_into_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(slips, "_WINDOW", 150)
    pairs, notes = source(tmp_path, files(tmp_path, OURS, slipped(THEIRS, 60, 599)))
    kept = {pair.texts for pair in pairs if not pair.extra[FLAW]}
    assert len(kept) >= 585 and kept <= set(zip(OURS, THEIRS, strict=True))
    assert "more places" not in notes.warnings[0]


def test_a_column_of_a_table_slips_too(tmp_path):
    rows = [invented.LANGUAGES, *zip(OURS, slipped(THEIRS, 300, 599), strict=True)]
    _, table = files(tmp_path, map("\t".join, rows))
    assert source(tmp_path, (table, []))[1].counts["slipped rows"]["realigned"] > 290
    with pytest.raises(ParlataError, match="slip apart"):
        held_out(tmp_path, (table, []))


@pytest.mark.parametrize(
    "columns",
    [
        (OURS, slipped(THEIRS, 300, 599)),
        (OURS, slipped(OURS, 300, 599), THEIRS),
        (OURS, [*THEIRS[:300], *THEIRS[301:], ""]),
    ],
    ids=["equal counts", "second reference", "trailing blank line"],
)
def test_a_test_set_that_slips_is_an_error_that_names_the_line(tmp_path, columns):
    with pytest.raises(ParlataError, match="slip apart") as error:
        held_out(tmp_path, files(tmp_path, *columns))
    assert abs(named_line(error.value) - 301) <= 3


def test_a_blank_last_line_does_not_make_up_for_a_lost_one(tmp_path):
    with pytest.raises(ParlataError, match=r"0.txt has 3, .*1.txt has 2 lines"):
        source(tmp_path, files(tmp_path, ["a", "b", "c"], ["b", "c", ""]))


@pytest.mark.parametrize("kind", ["sorted", "unrelated", "half untranslated", "repeated"])
def test_lines_that_have_not_slipped_are_left_alone(kind):
    ours, theirs = {
        "sorted": zip(*sorted(zip(OURS, THEIRS, strict=True), key=lambda pair: len(pair[0])), strict=True),
        "unrelated": (OURS, random.Random(0).sample(THEIRS, 600)),
        "half untranslated": (OURS, [*THEIRS[:300], *[""] * 300]),
        "repeated": (OURS[:12] * 50, THEIRS[:12] * 50),
    }[kind]
    assert find_stretches(ours, theirs) == [(0, 600, 0)]


def flores(name):
    return [tidy(line) for line in read_lines(shared(f"data/flores200/{name}.dev"))]


@pytest.mark.parametrize("name", ["scn_Latn", "amh_Ethi", "zho_Hans"])
def test_real_text_slips_only_where_it_was_made_to(name):
    ours, theirs = flores(name), flores("eng_Latn")
    assert len(find_stretches(ours, theirs)) == 1
    _, stretch, _ = find_stretches(ours, slipped(theirs, 400, 450))
    assert stretch.offset == -1 and abs(stretch.start - 400) <= 3 and abs(stretch.stop - 450) <= 3


@pytest.mark.parametrize("languages", [("scn", "ita"), ("calabrese", "ita"), ("uno", "ita")])
def test_a_test_set_with_its_languages_swapped_is_an_error(tmp_path, languages):
    ours = [
        "Lu suli nasci ogni matina supra lu mari, e nuddu lu talìa.",
        "Nun sacciu chi dìriti di sta storia.",
    ]
    theirs = [
        "Il sole sorge ogni mattina sul mare, e nessuno lo guarda.",
        "Non so che dirti di questa storia.",
    ]
    held_out(tmp_path, files(tmp_path, ours * 2, theirs * 2), languages)
    with pytest.raises(ParlataError, match=r"0.txt has its languages swapped"):
        held_out(tmp_path, files(tmp_path, theirs * 2, ours * 2), languages)
