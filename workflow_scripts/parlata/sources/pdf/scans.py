"""Find the pages whose text layer cannot be trusted."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from parlata.sources.bitext import UNKNOWN
from parlata.sources.pdf.page import Page
from parlata.text.identify import is_identifiable, language_costs
from parlata.text.languages import language

_ACCENTED = frozenset(
    letter for letter in map(chr, range(0xC0, 0x250)) if len(unicodedata.normalize("NFD", letter)) > 1
)
# In no language's tables, so that the identifier judges the letter beside it on its own frequency.
_UNKNOWN_LETTER = "ꙮ"
_LEAST_ACCENT_SHARE = 0.002  # Below this, a language's accents are those of its loan words.
_LEAST_EXPECTED = 8  # Accents, before their absence means something.


def page_faults(pages: list[Page], languages: Sequence[str]) -> dict[Page, str]:
    faults = {}
    for page in pages:
        letters = sum(len(line.text) for line in page.lines)
        if page.scanned and not letters:
            faults[page] = "scanned, with no text"
        elif sum(line.text.count(UNKNOWN) for line in page.lines) > 0.7 * letters:
            faults[page] = "its fonts do not say which letters they draw"
    recognised = [page for page in pages if page.scanned and page not in faults]
    if recognised and _lost_accents(recognised, languages):
        faults |= dict.fromkeys(recognised, "scanned, and the OCR lost the accents")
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
