"""Find the pages whose text layer cannot be trusted, and read them from their pictures."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from parlata.io.tables import read_table
from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.fonts import is_garbled
from parlata.sources.pdf.page import BAD_OCR, ILLEGIBLE, Face, Page, Word
from parlata.text.identify import is_identifiable, language_costs
from parlata.text.languages import language

_STAMP = 100  # Characters. A scan with fewer has only a library's stamp for text.
_PAGEFUL = 1000  # Characters, on a page that could not be read.
_ACCENTED = frozenset(
    letter for letter in map(chr, range(0xC0, 0x250)) if len(unicodedata.normalize("NFD", letter)) > 1
)
# In no language's tables, so that the identifier judges the letter beside it on its own frequency.
_UNKNOWN_LETTER = "ꙮ"
_LEAST_ACCENT_SHARE = 0.002  # Below this, a language's accents are those of its loan words.
_LEAST_EXPECTED = 8  # Accents, before their absence means something.


@dataclass(frozen=True)
class Ocr:
    """What a job gives its OCR."""

    cache: Path | None = None
    threads: int = 1
    trusted: Sequence[Path] = ()  # Pair tables, whose words help to mend mistakes.

    def known_texts(self, language: str) -> Iterator[str]:
        return (row.get(language, "") for table in self.trusted for row in read_table(table))


def recognise_scans(
    path: Path, document: Any, pages: list[Page], languages: Sequence[str], ocr: Ocr
) -> dict[int, str]:
    """Replace pages by what OCR reads on them. Returns what became of each page that needed it."""
    outcomes = _faults(pages, languages)
    if not outcomes:
        return outcomes
    # Slow to import, and most PDFs have no scans.
    from parlata.sources.ocr.engine import read_scans
    from parlata.sources.ocr.typeset import as_page, settle_sizes

    recognised = []
    for scan in read_scans(path, document, sorted(outcomes), ocr.cache, ocr.threads):
        if page := as_page(scan, pages[scan.page]):
            pages[scan.page], outcomes[scan.page] = page, "read by OCR" if page.lines else "blank"
            recognised.append(page)
        else:
            lost = pages[scan.page]
            lost.remove(outcomes[scan.page], lost.lines)
            lost.left_out.append((outcomes[scan.page], [_unread(lost)]))
    settle_sizes(recognised)
    return outcomes


def _unread(page: Page) -> Word:
    """A stand-in for the text of a page that could not be read, so that the loss is seen."""
    return Word(UNKNOWN * _PAGEFUL, 0, page.width, 0.76 * page.height, page.height / 1.05, Face())


def _faults(pages: list[Page], languages: Sequence[str]) -> dict[int, str]:
    faults = {}
    for page in pages:
        text = "".join(line.text for line in page.lines)
        if page.scanned and (len(text) < _STAMP or is_garbled(page)):
            faults[page.index] = BAD_OCR
        elif text.count(UNKNOWN) > max(_STAMP / 5, 0.7 * len(text)):
            faults[page.index] = ILLEGIBLE
    recognised = [page for page in pages if page.scanned and page.index not in faults]
    if recognised and _lost_accents(recognised, languages):
        faults |= {page.index: BAD_OCR for page in recognised}
    return faults


def _lost_accents(pages: list[Page], languages: Sequence[str]) -> bool:
    text = "".join(line.text for page in pages for line in page.lines)
    expected = sum(map(_accent_share, languages)) / len(languages) * sum(map(str.isalpha, text))
    return expected >= _LEAST_EXPECTED and sum(letter in _ACCENTED for letter in text) < expected / 5


@cache
def _accent_share(code: str) -> float:
    """The share of the language's letters that bear an accent, by the identifier's tables."""
    known = next(filter(is_identifiable, (code, *language(code).relatives)), None)
    if known is None:
        return 0
    probes = (_UNKNOWN_LETTER + letter + _UNKNOWN_LETTER for letter in _ACCENTED if letter.islower())
    costs = (language_costs(probe).get(known, 0) for probe in probes)
    # A letter that no language has costs nothing.
    share = sum(10**-cost for cost in costs if cost > 0)
    return share if share > _LEAST_ACCENT_SHARE else 0
