"""Language identification, on heliport. Loading its models takes a second and 1 GB."""

import re
from collections import Counter
from functools import cache

from heliport import Identifier

from parlata.text.languages import language

_ALL = 1000  # More than the languages it knows.
# The identifier learned Hebrew and Arabic without vowel points. Yiddish has a few, but never these.
_FULLY_POINTED = re.compile("[\u0591-\u05b3\u05b5\u05b6\u05bb\u064b-\u0652]")
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]")
_UNKNOWN_LETTER = "ꙮ"
_COMMON_LETTER = 1.6  # The cost of a letter that makes up 2.5% of a language's text.


@cache
def _identifier() -> Identifier:
    return Identifier()


def language_costs(text: str) -> dict[str, float]:
    """Each known language's cost for the text, best first: the mean -log10 probability of a word."""
    if _FULLY_POINTED.search(text):
        text = _POINTS.sub("", text)
    return dict(_identifier().identify_topk_with_score(text, _ALL))


@cache
def is_identifiable(code: str) -> bool:
    return code in language_costs("a")


@cache
def labels_for(code: str) -> tuple[str, ...]:
    """What the identifier may call the language. One that it lacks goes by its relatives."""
    pack = language(code)
    names = (code,) if is_identifiable(code) else pack.relatives
    return tuple(filter(is_identifiable, (*names, *pack.mistaken_for)))


def knows_script(label: str, text: str) -> bool:
    """Whether the identifier learned this language in the text's script.

    Between two unknown letters, a letter costs what its own frequency in the language says.
    """
    letters = (letter for letter, _ in Counter(filter(str.isalpha, text.lower())).most_common(8))
    probes = (language_costs(_UNKNOWN_LETTER + letter + _UNKNOWN_LETTER) for letter in letters)
    return any(0 < costs.get(label, 0) < _COMMON_LETTER for costs in probes)
