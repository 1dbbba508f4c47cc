"""A glossary that each language sorts for itself is set apart from the running text."""

import random

import pytest

from parlata.io.notes import Notes
from parlata.sources.pdf.reader import read_pdf
from pdfs import LANGUAGES, LEFT, PIECES, ROWS, TOP, Book, facing, texts

ENTRIES = [row for row in ROWS if row not in PIECES[0] and max(len(row[code]) for code in LANGUAGES) < 100][
    :24
]


def longest_word(text):
    return max((word for word in text.split() if word.isalpha()), key=len).lower()


def book_with_entries(path, entries_in):
    book = facing(Book(), PIECES[:1])
    for language in LANGUAGES:
        y = 1000
        for headword, text in entries_in(language):
            if y > 480:
                book.new_page()
                y = TOP
            indent = book.put(headword, LEFT, y, face="tibo") - LEFT + 4
            (_, words, _), *rest = book.wrap([text], measure=220)
            y = book.column([(indent, words, 0), *((12, words, 0) for _, words, _ in rest)], y=y) + 8
    return book.save(path / "book.pdf")


def own_order(language):
    return sorted((longest_word(row[language]), row[language]) for row in ENTRIES)


def same_order(language):
    return sorted((longest_word(row["scn"]), row[language]) for row in ENTRIES)


def no_order(language):
    return random.Random(0).sample(own_order(language), len(ENTRIES))


def test_a_glossary_is_marked_and_announced_and_the_text_before_it_is_not(tmp_path):
    notes = Notes()
    sides = read_pdf(book_with_entries(tmp_path, own_order), LANGUAGES, notes).sides
    for language, side in zip(LANGUAGES, sides, strict=True):
        assert [x.text for x in side if not x.flaw] == texts(language, PIECES[:1])
        assert sum(x.flaw == "glossary" for x in side) >= len(ENTRIES)
    [warning] = notes.warnings
    assert "pages 5-" in warning
    assert "keep_glossaries" in warning


@pytest.mark.parametrize(("entries_in", "keep"), [(own_order, True), (same_order, False), (no_order, False)])
def test_a_kept_glossary_and_lists_that_keep_in_step_are_running_text(tmp_path, entries_in, keep):
    notes = Notes()
    sides = read_pdf(book_with_entries(tmp_path, entries_in), LANGUAGES, notes, keep_glossaries=keep).sides
    assert all(len(side) >= len(PIECES[0]) + len(ENTRIES) for side in sides)
    assert not [x for side in sides for x in side if x.flaw == "glossary"]
    assert not notes.warnings
