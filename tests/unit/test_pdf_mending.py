"""Faults of the text layer are mended, and files that cannot be trusted are left out with their cause."""

import unicodedata

import pymupdf
import pytest

from parlata.io.notes import Notes
from parlata.sources.pdf.reader import left_out_if_unreadable, read_pdf
from pdfs import LANGUAGES, LEFT, PIECES, TOP, Book, facing, read_one, texts


@pytest.fixture
def book():
    return Book().new_page(furniture=False)


@pytest.fixture
def read(book, tmp_path):
    return lambda language="eng": read_one(book.save(tmp_path / "page.pdf"), language)


def test_ligatures_and_spaces_with_no_advance(book, read):
    x = book.put("The ﬁ", LEFT, TOP)
    book.put_all([(" ", x, TOP), ("sherman", x, TOP)])
    x = book.put(" took the ﬂag oﬀ the har", x + book.width("sherman"), TOP)
    book.put_all([(" ", x, TOP), ("bour wall.", x, TOP)])
    assert read() == ["The fisherman took the flag off the harbour wall."]


@pytest.mark.parametrize("when", ["before its letter", "after its letter", "after the line"])
def test_accents_drawn_as_their_own_glyphs(book, read, when):
    items, x = [], LEFT
    for letter in "Accussì lu cafè è ntô përtus.":
        base, *mark = unicodedata.normalize("NFD", letter)
        drawn = [("ı" if letter == "ì" else base, x, TOP)]
        for accent in ({"\u0300": "`", "\u0302": "ˆ", "\u0308": "¨"}[m] for m in mark):
            drawn.append((accent, x + (book.width(base) - book.width(accent)) / 2, TOP))
        items += drawn[::-1] if when == "before its letter" else drawn
        x += book.width(base)
    if when == "after the line":
        items.sort(key=lambda item: item[0] in "`ˆ¨")
    book.put_all(items)
    assert read("scn") == ["Accussì lu cafè è ntô përtus."]


def redraw_as(book, characters):
    """Make the font claim that its glyphs are other characters, as some fonts do."""
    font = book.page.get_fonts()[0][0]
    table = int(book.document.xref_get_key(font, "ToUnicode")[1].split()[0])
    face = pymupdf.Font(book.face)
    rows = "".join(f"<{face.has_glyph(ord(a)):04x}> <{ord(b):04x}>\n" for a, b in characters.items())
    added = f"{len(characters)} beginbfchar\n{rows}endbfchar\nendcmap".encode()
    book.document.update_stream(table, book.document.xref_stream(table).replace(b"endcmap", added))


@pytest.mark.parametrize("claimed", [{"x": "x"}, {"-": "\u00ad", " ": "\u00a0"}])
def test_hyphens_that_break_a_word_go_and_real_ones_stay(book, read, claimed):
    book.lines(
        [
            "A well-paid cook from the har-",
            "bour wrote down a very well-",
            "known recipe in the years 1920-",
            "1925 for an old, rich Anglo-",
            "Sicilian family and a day-to-",
            "day cook, to-day or to-morrow.",
        ]
    )
    redraw_as(book, claimed)
    assert read() == [
        "A well-paid cook from the harbour wrote down a very well-known recipe in the years 1920-1925 "
        "for an old, rich Anglo-Sicilian family and a day-to-day cook, to-day or to-morrow."
    ]


@pytest.mark.parametrize(
    ("initial", "rest", "opening"), [("T", "he road", "The road"), ("A", "long road", "A long road")]
)
@pytest.mark.parametrize("depth", [0, 2])
def test_drop_caps_rejoin_their_word(book, read, initial, rest, opening, depth):
    text = " ".join([f"{rest} climbs a long way from the harbour.", *texts("eng", PIECES[:1])[:4]])
    x = book.put(initial, LEFT, TOP + 12.5 * depth, size=36 if depth else 20)
    for row, (_, words, _) in enumerate(book.wrap([text], 290)):
        space = 3 if row == 0 and " " in opening[:2] else 0
        book.put(" ".join(words), x + 1 + space if row <= depth else LEFT, TOP + 12.5 * row)
    assert " ".join(read()) == text.replace(rest, opening, 1)
    assert len(read()) == 5


def test_note_marks_go_but_what_is_set_at_body_size_stays(book, read):
    x = LEFT
    for text, mark in (("The tower fell.", "12"), (" It was rebuilt", "*"), (" in stone [3] on 40 m", "2")):
        x = book.put(mark, book.put(text, x, TOP), TOP - 3.5, size=6)
    book.put(" of rock.", x, TOP)
    assert read() == ["The tower fell.", "It was rebuilt in stone [3] on 40 m2 of rock."]


def test_letter_spaced_and_overprinted_text(book, read):
    for shift in (0, 0.3):
        book.put_all(
            [(letter, LEFT + shift + 9 * index, TOP) for index, letter in enumerate("Come home soon.")]
        )
    assert read() == ["Come home soon."]


@pytest.mark.parametrize(("drawn", "claimed"), [("q", "\ue001"), ("æ", "ã")])
def test_a_glyph_that_its_font_misnames_is_a_flaw_of_its_sentence(book, tmp_path, drawn, claimed):
    book.lines([f"A bell rang at the {drawn}uay."])
    redraw_as(book, {drawn: claimed})
    [[sentence]] = read_pdf(book.save(tmp_path / "page.pdf"), ["eng"], Notes()).sides
    assert (sentence.text, sentence.flaw) == ("A bell rang at the \ufffduay.", "unknown_glyph")


def scan(path):
    book = Book()
    for piece in PIECES:
        for language in LANGUAGES:
            book.new_page(furniture=False).scan_background()
            book.column(book.wrap(texts(language, [piece])), render_mode=3)
    book.save(path)


def locked(path):
    facing(Book(), PIECES[:1]).save(path, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")


def outcome(path):
    readings, notes = [], Notes()
    with left_out_if_unreadable(path, notes):
        readings.append(read_pdf(path, LANGUAGES, notes))
    return readings, notes.warnings


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: Book().new_page(furniture=False).save(path), "no text"),
        (locked, "encrypted"),
        (lambda path: path.write_bytes(b""), "broken"),
        (lambda path: path.write_bytes(b"%PDF-1.7\nand nothing more"), "broken"),
        (lambda path: path.write_text("<html><body>Not found.</body></html>"), "not a PDF"),
    ],
)
def test_unreadable_files_are_named_with_their_cause(tmp_path, make, cause):
    make(tmp_path / "old issue.pdf")
    bitexts, [warning] = outcome(tmp_path / "old issue.pdf")
    assert not bitexts
    assert "old issue.pdf" in warning
    assert cause in warning


def test_a_scan_whose_ocr_kept_the_accents_is_read(tmp_path):
    scan(tmp_path / "scan.pdf")
    [bitext], warnings = outcome(tmp_path / "scan.pdf")
    assert [sentence.text for sentence in bitext.sides[0]] == texts("scn", PIECES)
    assert all(sentence.ocr for sentence in bitext.sides[0])
    assert not warnings


def test_words_printed_twice_come_out_once(book, read):
    x = book.put("The ", LEFT, TOP)
    for shift in (0, 0.4):
        end = book.put("market", x + shift, TOP)
    book.put(" opens at dawn.", end, TOP)
    assert read() == ["The market opens at dawn."]


@pytest.mark.parametrize(("drawn", "shown"), [(0, 90), (90, 0), (90, 90), (180, 0), (270, 180)])
def test_a_page_is_read_whichever_way_up_it_lies(book, tmp_path, drawn, shown):
    sentences = texts("eng", PIECES[:1])
    book.column(book.wrap(sentences))
    turned = Book().new_page(furniture=False)
    turned.page.show_pdf_page(turned.page.rect, book.document, rotate=drawn)
    turned.page.set_rotation(shown)
    assert read_one(turned.save(tmp_path / "turned.pdf"), "eng") == sentences


def test_a_legacy_font_spoils_only_the_sentences_that_use_it(book, tmp_path):
    y = book.column(book.wrap(texts("eng", PIECES[:1])))
    x = book.put("The sign on the door of the old inn said ", LEFT, y)
    book.put(" to all.", book.put("Ød%L U¢T qÜ_R x=G<U", x, y, face="helv"), y)
    [sentences] = read_pdf(book.save(tmp_path / "page.pdf"), ["eng"], Notes()).sides
    assert [x.flaw for x in sentences] == [""] * len(PIECES[0]) + ["unknown_glyph"]


def test_a_sentence_is_not_closed_over_a_line_that_cannot_be_read(book, tmp_path):
    lines = book.wrap(texts("eng", PIECES[:1]))
    at = next(n for n in range(2, 9) if lines[n - 1][1][-1].isalpha() and lines[n + 1][1][0].islower())
    y = book.column(lines[:at])
    book.put("Ød%L U¢T qÜ_R x=G<U " * 2, LEFT, y, face="helv")
    book.column(lines[at + 1 :], y=y + 12.5)
    [found] = read_pdf(book.save(tmp_path / "page.pdf"), ["eng"], Notes()).sides
    assert all(x.flaw or x.text in texts("eng", PIECES[:1]) for x in found)
    assert 0 < sum(bool(x.flaw) for x in found) <= 2
