"""Scans are read through the same layout code, and OCR's mistakes are mended or doubted."""

import unicodedata

import pymupdf
import pytest

from parlata.io.notes import Notes
from parlata.sources.ocr import engine
from parlata.sources.ocr.mending import mend_lines
from parlata.sources.pdf.page import Face, Line, Word
from parlata.sources.pdf.pages import UnreadableError
from parlata.sources.pdf.reader import read_pdf
from parlata.sources.pdf.scans import Ocr
from pdfs import LANGUAGES, PIECES, Book, facing, pictured, texts

SOME = PIECES[:1]


def plain(sentences):
    return [text.replace("’", "'") for text in sentences]


def test_a_crooked_sideways_folder_of_pictures_is_read_once_as_one_book(tmp_path, monkeypatch):
    book = facing(Book(size=11), SOME)
    for page, number, degrees in zip(book.document, (8, 9, 10, 11), (1.5, -1, 90, 0), strict=True):
        pictured(page, degrees).save(tmp_path / f"page{number}.png")
    notes, ocr = Notes(), Ocr(tmp_path / ".cache", threads=2)
    reading = read_pdf(tmp_path, LANGUAGES, notes, ocr=ocr)
    assert [plain(x.text for x in side) for side in reading.sides] == [texts(x, SOME) for x in LANGUAGES]
    assert all(x.ocr and not x.flaw for side in reading.sides for x in side)
    assert reading.layout.labels == ["11", "12", "13", "14"]
    assert notes.counts["pages"] == {"read by OCR": 4}

    monkeypatch.delattr(engine, "read_picture")
    assert read_pdf(tmp_path, LANGUAGES, Notes(), ocr=ocr) == reading


def picture_of(text, path):
    page = pymupdf.open().new_page(width=380, height=140)
    page.insert_htmlbox((20, 20, 360, 130), f"<p style='font-family: serif'>{text}</p>")
    pictured(page).save(path)
    return path


def test_letters_with_a_dot_below_survive(tmp_path):
    text = "Iḍḍu taliàu la stiḍḍa e dissi ca era beḍḍa, ma chiḍḍu nun ci cridìu e turnàu a lu casteḍḍu."
    [[sentence]] = read_pdf(picture_of(text, tmp_path / "page.png"), ["scn"], Notes()).sides
    assert sentence.text.count("ḍ") >= 9
    assert unicodedata.normalize("NFD", sentence.text).count("\u0323") == sentence.text.count("ḍ")


def test_a_script_that_the_engine_does_not_know_is_refused_and_not_misread(tmp_path):
    text = "Каждую субботу моя бабушка встаёт рано и идёт на рынок. Она берёт с собой большую корзину."
    with pytest.raises(UnreadableError, match="not legible"):
        read_pdf(picture_of(text, tmp_path / "page.png"), ["rus"], Notes())


def test_a_text_layer_that_lost_the_accents_gives_way_to_the_picture(tmp_path):
    sentences = texts("scn", PIECES[:3])
    book = Book().new_page(furniture=False)
    book.column(book.wrap(sentences))
    scan = Book().new_page(furniture=False)
    scan.page.insert_image(scan.page.rect, pixmap=pictured(book.page))
    bare = [unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode() for text in sentences]
    scan.column(scan.wrap(bare), render_mode=3)
    [found] = read_pdf(scan.save(tmp_path / "scan.pdf"), ["scn"], Notes()).sides
    accented = [text for text in sentences if not text.isascii()]
    assert len(set(accented) & set(plain(x.text for x in found))) >= 0.8 * len(accented)


def mended(*words, known=()):
    """A word is a list of letters, each certain or a dictionary of its readings."""
    line = []
    for letters in words:
        readings = [x if isinstance(x, dict) else {x: 1.0} for x in letters]
        line.append(Word("".join(next(iter(x)) for x in readings), 0, 1, 0, 10, Face(), readings=readings))
    mend_lines([line := Line(line)], known)
    return line.text


def test_an_unsure_letter_is_settled_by_the_document_or_the_entry():
    unsure = [*"pa", {"i": 0.7, "ì": 0.3}, *"si"]
    assert mended(unsure) == "paisi"
    assert mended(unsure, "paìsi") == "paìsi paìsi"
    assert mended(unsure, known=["Lu paìsi"]) == "paìsi"


def test_a_word_that_was_read_surely_is_never_corrected_into_a_known_one():
    assert mended("paisi", "cità", known=["paìsi città"] * 50) == "paisi cità"
