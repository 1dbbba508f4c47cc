"""Whatever the layout, each language comes out as its own sentences, whole and in order."""

from itertools import zip_longest

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from parlata.io.notes import Notes
from parlata.sources.pdf.reader import read_pdf
from pdfs import (
    LANGUAGES,
    LEFT,
    MEASURE,
    PIECES,
    TOP,
    WIDTH,
    Book,
    facing,
    pictured,
    read_both,
    read_one,
    shares,
    texts,
)

SOME = PIECES[:2]
EXPECTED = [texts(language, SOME) for language in LANGUAGES]


def swapped(book):
    facing(book, SOME, order=LANGUAGES[::-1])


def swapped_midway(book):
    facing(book, SOME[:1])
    facing(book, SOME[1:], order=LANGUAGES[::-1])


def halves(book, sentences, gutter, count):
    return shares(book.wrap(sentences, (MEASURE - gutter) / 2), count)


def right_column_drawn_first(book):
    for left, right in zip(*(halves(book, side, 16, 3) for side in EXPECTED), strict=True):
        book.new_page().column(right, x=WIDTH / 2 + 8)
        book.column(left)


def columns_drawn_row_by_row(book):
    for left, right in zip(*(halves(book, side, 7, 3) for side in EXPECTED), strict=True):
        rows = zip_longest(book.placed(left), book.placed(right, x=WIDTH / 2 + 3.5), fillvalue=[])
        book.new_page().put_all([word for row in rows for half in row for word in half])


def two_columns_a_language(book):
    sides = [halves(book, side, 16, 4) for side in EXPECTED]
    for start in (0, 2):
        for columns in sides:
            book.new_page().column(columns[start + 1], x=WIDTH / 2 + 8)
            book.column(columns[start])


def one_after_the_other(book):
    for lines in shares([line for side in EXPECTED for line in book.wrap(side)], 5):
        book.new_page().column(lines)


def paragraph_by_paragraph(book):
    for start in range(0, len(EXPECTED[0]), 5):
        book.new_page().column([line for side in EXPECTED for line in book.wrap(side[start : start + 5])])


LAYOUTS = [
    lambda book: facing(book, SOME),
    swapped,
    swapped_midway,
    right_column_drawn_first,
    columns_drawn_row_by_row,
    two_columns_a_language,
    one_after_the_other,
    paragraph_by_paragraph,
]


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=4, phases=[Phase.generate])
@given(
    face=st.sampled_from(["tiro", "helv", "tiit", "cour"]), size=st.integers(8, 11), justified=st.booleans()
)
def test_layout_is_found_in_any_font(tmp_path_factory, layout, face, size, justified):
    book = Book(face, size, justified)
    layout(book)
    assert read_both(book.save(tmp_path_factory.mktemp("layout") / "issue.pdf")) == EXPECTED


def test_translation_may_be_set_smaller_and_in_italics(tmp_path):
    book = Book()
    for piece in SOME:
        for language, book.face, book.size in (("scn", "tiro", 11), ("eng", "tiit", 9)):
            book.new_page().column(book.wrap(texts(language, [piece])))
    assert read_both(book.save(tmp_path / "issue.pdf")) == EXPECTED


def test_sentences_name_their_printed_pages(tmp_path):
    path = facing(Book(first_number=40), SOME).save(tmp_path / "issue.pdf")
    ours, theirs = read_pdf(path, LANGUAGES, Notes()).sides
    assert {(x.first, x.last) for x in ours} - {("40", "42")} == {("40", "40"), ("42", "42")}
    assert {x.first for x in theirs} == {"41", "43"}


def test_a_variety_is_told_from_its_partner_without_a_pack(tmp_path):
    path = facing(Book(), SOME).save(tmp_path / "issue.pdf")
    assert read_both(path, ("islandish", "eng")) == EXPECTED
    assert read_both(path, ("eng", "islandish")) == EXPECTED[::-1]


def test_two_unknown_languages_are_named_by_their_order_and_the_guess_is_said(tmp_path):
    path = facing(Book(), SOME).save(tmp_path / "issue.pdf")
    languages = "islandish", "mainlandish"
    for first, expected in ((None, EXPECTED), ("islandish", EXPECTED), ("mainlandish", EXPECTED[::-1])):
        notes = Notes()
        assert [[x.text for x in side] for side in read_pdf(path, languages, notes, first).sides] == expected
        assert ["first_language" in warning for warning in notes.warnings] == [True] * (not first)


def test_nothing_but_running_text_enters_a_sentence(tmp_path):
    book, sentences = Book(), texts("eng", SOME)
    book.new_page().lines([f"Chapter {name} {'. ' * 20}{page}" for page, name in enumerate("ABC", start=13)])
    book.new_page()
    for row, title in enumerate(["Markets", "The sea", "A feast", "Bread", "Old roads", "Letters"]):
        book.put(title, LEFT, TOP + 20 * row)
        book.put(str(13 + 4 * row), WIDTH - LEFT - 10, TOP + 20 * row)
    first, second, third = shares(book.wrap(sentences), 3)
    book.new_page().put("The Market", LEFT, TOP, size=16)
    book.put("In Which We Buy Fruit", LEFT, TOP + 22, face="tibo")
    book.column(first, y=TOP + 36)
    book.put("1 The market has since moved to the harbour.", LEFT, 490, size=7.5)
    y = book.new_page().column(second)
    book.put("5", LEFT - 20, TOP + 4 * 12.5)
    book.page.draw_rect((LEFT, y, LEFT + 200, y + 100), fill=0.5)
    book.put("Fig. 2: The stalls at dawn.", LEFT, y + 114)
    book.column(third, y=y + 140)
    book.page.insert_text((20, 400), "Downloaded for private study", rotate=90)

    notes = Notes()
    assert read_one(book.save(tmp_path / "book.pdf"), "eng", notes) == sentences
    left_out = {
        "contents",
        "heading",
        "footnote",
        "caption",
        "verse, paragraph or line number",
        "not upright",
    }
    assert left_out < set(+notes.counts["lines"])


def test_footnotes_at_body_size_or_under_two_columns_stay_out(tmp_path):
    book, sentences = Book(), texts("eng", SOME)
    first, *rest = halves(book, sentences, 16, 4)
    note = book.wrap(texts("eng", PIECES[5:6])[:5])
    book.new_page().column(first)
    book.column(rest[0], x=WIDTH / 2 + 8)
    book.column(note, y=450, size=8.5)
    book.new_page().column(rest[1])
    book.column(rest[2], x=WIDTH / 2 + 8)
    book.page.draw_line((LEFT, 440), (LEFT + 60, 440))
    book.column(note, y=455)
    assert read_one(book.save(tmp_path / "notes.pdf"), "eng") == sentences


def test_verse_keeps_its_lines_and_its_refrain(tmp_path):
    stanzas = [
        ["The boats go out at dusk", "and leave the harbour bare,", "Sleep, my child, sleep."],
        ["The nets come in at dawn", "with silver in their hair,", "Sleep, my child, sleep."],
    ]
    book = Book()
    for stanza in stanzas:
        book.new_page().lines(stanza[::-1] + stanza, x=120)
    expected = [line for stanza in stanzas for line in stanza[::-1] + stanza]
    assert read_one(book.save(tmp_path / "verse.pdf"), "eng") == expected


def test_list_items_stay_apart_and_give_up_their_labels(tmp_path):
    book, items = Book(), ["Bring three things:", "(a) a lamp;", "(b) a rope; and", "(c) a loaf of bread."]
    book.new_page(furniture=False).lines(items, y=book.column(book.wrap(texts("eng", SOME[:1]))))
    [sentences] = read_pdf(book.save(tmp_path / "list.pdf"), ["eng"], Notes()).sides
    assert [(x.number, x.text) for x in sentences[-4:]] == [
        ("", "Bring three things:"),
        ("a", "a lamp;"),
        ("b", "a rope; and"),
        ("c", "a loaf of bread."),
    ]


def test_sentences_that_a_missing_page_cut_are_flawed(tmp_path):
    book, sentences = Book(justified=True), texts("eng", PIECES[:4])
    lines = book.wrap(sentences)
    cuts = [n for n in range(1, len(lines)) if lines[n][1][0].islower() and lines[n - 1][1][-1].isalpha()]
    book.new_page().column(lines[: cuts[3]])
    book.new_page().column(book.wrap(texts("eng", PIECES[5:6])))
    book.new_page().column(lines[cuts[8] :])
    [found] = read_pdf(book.save(tmp_path / "torn.pdf"), ["eng"], Notes()).sides
    whole = texts("eng", PIECES)
    assert [x.flaw for x in found] == ["" if x.text in whole else "fragment" for x in found]
    assert sum(bool(x.flaw) for x in found) == 2


def test_a_count_tells_verse_numbers_from_numbers_in_the_text(tmp_path):
    book, sentences = Book(), texts("eng", PIECES[:1])[:5]
    lines = [f"{number} {text}" for number, text in enumerate(sentences, start=7)]
    lines.insert(2, "40 boats came in (2) with the tide.")
    book.new_page(furniture=False).column(book.wrap(lines, per_paragraph=1))
    [found] = read_pdf(book.save(tmp_path / "verses.pdf"), ["eng"], Notes()).sides
    assert [x.text for x in found] == [*sentences[:2], lines[2], *sentences[2:]]
    assert [x.number for x in found] == ["7", "8", "8", "9", "10", "11"]


def test_a_text_and_the_translation_under_it_share_a_number(tmp_path):
    book, y = Book().new_page(furniture=False), TOP
    for row in PIECES[0][:8]:
        for language, book.face, gap in (("scn", "tiro", 0), ("eng", "tiit", 8)):
            y = book.column(book.wrap([row[language]]), y=y) + gap
    ours, theirs = read_pdf(book.save(tmp_path / "turns.pdf"), LANGUAGES, Notes()).sides
    assert [x.number for x in ours] == [x.number for x in theirs] == [f"turn {n}" for n in range(1, 9)]


def test_turns_whose_lengths_do_not_keep_in_step_get_no_numbers(tmp_path):
    book, y = Book().new_page(furniture=False), TOP
    for index in range(6):
        for side, book.face, gap in ((0, "tiro", 0), (1, "tiit", 8)):
            sentences = texts(LANGUAGES[side], PIECES)[3 * index :][: 3 if index % 2 == side else 1]
            y = book.column(book.wrap(sentences), y=y) + gap
    sides = read_pdf(book.save(tmp_path / "turns.pdf"), LANGUAGES, Notes()).sides
    assert [[x.number for x in side] for side in sides] == [[""] * 12] * 2


def test_a_third_language_goes_to_neither_side(tmp_path):
    book = facing(Book(), SOME)
    book.new_page().page.insert_htmlbox((LEFT, TOP, 370, 300), "Каждую субботу бабушка идёт на рынок. " * 4)
    notes = Notes()
    found = read_pdf(book.save(tmp_path / "three.pdf"), LANGUAGES, notes).sides
    assert [[x.text for x in side] for side in found] == EXPECTED
    assert notes.counts["lines"]["another language"] > 1


def test_a_sentence_is_not_closed_over_a_page_that_cannot_be_read(tmp_path):
    book, sentences = Book(), texts("eng", SOME)
    lines = book.wrap(sentences)
    cuts = [n for n in range(1, len(lines)) if lines[n][1][0].islower() and lines[n - 1][1][-1].isalpha()]
    book.new_page(furniture=False).column(lines[: cuts[3]])
    book.new_page(furniture=False).page.insert_htmlbox((LEFT, TOP, 370, 300), "Бабушка идёт на рынок. " * 6)
    picture = pictured(book.page)
    book.document.delete_page(1)
    book.new_page(furniture=False).page.insert_image(book.page.rect, pixmap=picture)
    book.new_page(furniture=False).column(lines[cuts[8] :])
    notes = Notes()
    [found] = read_pdf(book.save(tmp_path / "torn.pdf"), ["eng"], notes).sides
    assert [x.flaw for x in found] == ["" if x.text in sentences else "fragment" for x in found]
    assert "1 of 3 pages were left out (2)" in notes.warnings[0]
