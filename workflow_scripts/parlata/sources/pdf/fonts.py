"""Find the fonts whose text is not what they draw.

A legacy font draws another script in the slots of Latin letters. Another kind gives an Indic script's signs
in the order in which they are drawn, so that words start with vowel signs.
"""

from collections import Counter, defaultdict

import regex

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.page import Line, Page, Word, lines_of

# No language writes signs inside its words, or capitals all over them.
_SIGN = r"[\p{Sm}\p{Sc}\p{So}\p{No}^`¨¯´¸{}\\#%&*@¡¿§†‡;]"
_GARBLED = regex.compile(rf"{_SIGN}\p{{L}}|\p{{L}}{_SIGN}\S|\p{{Ll}}\p{{Lu}}|\p{{Lu}}\p{{Lu}}\p{{Ll}}")
_ANY_LATIN = regex.compile(r"[\x21-\u024f\u02c6-\u02dd\u2010-\u2122]+")
_PLAIN_SIGNS = regex.compile(r"[\d.,/()-]+")
_SIGN_FIRST = regex.compile(r"\p{Mc}")
_MIXED = regex.compile(r"\d\p{L}+\d|\p{L}\d\p{L}")
_MOSTLY, _OFTEN = 0.45, 0.12


def is_garbled(page: Page) -> bool:
    """As another program's OCR leaves a script that it does not know."""
    words = [word.text for line in page.lines for word in line.words if len(word.text) > 2]
    return sum(bool(_GARBLED.search(word) or _MIXED.search(word)) for word in words) > _OFTEN * len(words)


def doubt_legacy_fonts(pages: list[Page]) -> None:
    """Their words become unknown glyphs, so that no pair holds them."""
    words: defaultdict[str, list[Word]] = defaultdict(list)
    for line in lines_of(page for page in pages if not page.scanned):
        for word in line.words:
            words[word.face.font].append(word)
    for own in words.values():
        latin = [x for x in own if _ANY_LATIN.fullmatch(x.text) and not _PLAIN_SIGNS.fullmatch(x.text)]
        judged = Counter(bool(_GARBLED.search(text)) for text in {x.text for x in latin if len(x.text) > 2})
        if judged[True] >= max(3, _MOSTLY * judged.total()) and not own[0].face.monospaced:
            for word in latin:
                word.text = UNKNOWN * len(word.text)
        if sum(word.spaced and bool(_SIGN_FIRST.match(word.text)) for word in own) > max(2, 0.02 * len(own)):
            for word in own:
                word.text = UNKNOWN * len(word.text)
    for page in pages:
        page.lines = [
            Line(line.words) if any(UNKNOWN in word.text for word in line.words) else line
            for line in page.lines
        ]
