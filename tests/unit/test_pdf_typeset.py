"""Books from real typesetters come out as the sentences that went in."""

import pymupdf
import pytest

import typesetting
from parlata.io.notes import Notes
from parlata.sources.pdf.reader import read_pdf
from parlata.text.tidy import tidy
from pdfs import LANGUAGES, PIECES, texts

SOME = PIECES[:4]
CHAPTERS = [
    (
        [piece[0][f"{language}_title"] for language in LANGUAGES],
        [
            [texts(language, [piece[start : start + 4]]) for language in LANGUAGES]
            for start in (0, 4, 8)
            if piece[start:]
        ],
    )
    for piece in SOME
]
EXPECTED = [[x for _, paragraphs in CHAPTERS for pair in paragraphs for x in pair[side]] for side in (0, 1)]
NUMBERED = ("verse_numbers", "critical_edition", "sentence_by_sentence")
# Model-written, with marks that take no room, numbers, brackets and a word in the other direction.
COMPLEX_SCRIPTS = {
    "heb": ["שָׁלוֹם עֲלֵיכֶם, אָמַר הַמּוֹרֶה (בְּקוֹל רָם) לַיְּלָדִים.", "הַגֶּשֶׁר נִבְנָה בִּשְׁנַת 1923 עַל יְדֵי חֶבְרַת Ponte."],
    "arb": ["لا يذهب الأولاد إلى السوق صباحاً.", "يبلغ طول الجسر 3,5 كيلومترات (تقريباً) منذ عام 1923."],
}


@pytest.mark.parametrize("layout", typesetting.LAYOUTS)
def test_two_unknown_languages_are_read_from_any_layout(tmp_path, layout):
    path = layout(tmp_path, CHAPTERS)
    reading = read_pdf(path, ("islandish", "mainlandish"), Notes())
    assert [[sentence.text for sentence in side] for side in reading.sides] == EXPECTED
    assert not any(sentence.flaw for side in reading.sides for sentence in side)
    if any(mark in layout.__name__ for mark in NUMBERED):
        ours, theirs = ([sentence.number for sentence in side] for side in reading.sides)
        assert ours == theirs
        assert all(ours)
    _assert_all_ink_is_accounted_for(path, reading.layout)


def _assert_all_ink_is_accounted_for(path, layout):
    """Painting out every area of the layout leaves the rendered pages with no text."""
    areas = [x for sentence in layout.sentences for x in sentence.areas] + [x for _, x in layout.left_out]
    for page in pymupdf.open(path):
        text_only = pymupdf.open(path)[page.number]
        text_only.add_redact_annot(page.rect, fill=False)
        text_only.apply_redactions(graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
        before = _ink(page) - _ink(text_only)
        for left, top, right, bottom in (area.box for area in areas if area.page == page.number):
            for one in (page, text_only):
                one.draw_rect((left - 1, top - 1, right + 1, bottom), color=None, fill=(1, 1, 1))
        assert _ink(page) - _ink(text_only) <= 0.005 * before + 5


def _ink(page):
    return sum(shade < 128 for shade in page.get_pixmap(colorspace="gray").samples)


def test_right_to_left_text_comes_out_in_logical_order_with_its_marks(tmp_path):
    rows = (f'<p dir="rtl">{" ".join(sentences * 3)}</p>' for sentences in COMPLEX_SCRIPTS.values())
    path = typesetting.office(tmp_path, "".join(rows), style="p {font-family: 'DejaVu Sans'}")
    found = read_pdf(path, list(COMPLEX_SCRIPTS), Notes()).sides
    assert [[x.text for x in side] for side in found] == [
        list(map(tidy, x)) * 3 for x in COMPLEX_SCRIPTS.values()
    ]
