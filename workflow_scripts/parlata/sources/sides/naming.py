"""What an identifier says of each text. This one is small, and knows the widely written languages.

That is enough, since one language of two names both. The filters' identifier knows more, but needs 900 MB.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from iso639 import Lang, is_language
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from parlata.text.languages import language

Array = NDArray[Any]
ENOUGH_TO_TELL, _LONGEST = 30, 400  # Characters: the least that can be identified, and the most that help.
NEAR = 3  # A text that fewer languages fit better may be in ours.
LEAST_SHARE = 0.03  # Of the letters, for a spelling to be a language of the document.


class Fit(NamedTuple):
    """How well each text fits one language."""

    lead: Array  # Log odds against the best of all other languages.
    rank: Array  # How many languages fit better.


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


@cache
def label(code: str) -> str | None:
    """The identifier's name for the language, if it knows it."""
    names = [code]
    if is_language(code, "pt3"):
        iso = Lang(pt3=code)
        names += [iso.pt1, macro.pt1 if (macro := iso.macro()) else ""]
    return next((name for name in names if name in _identifier().nb_classes), None)


def labels(languages: Sequence[str]) -> list[str | None]:
    """If it knows neither, a relative stands in. Two languages that it takes for one are both unknown."""
    found = list(map(label, languages))
    if not any(found):
        found = [next(filter(None, map(label, language(code).relatives)), None) for code in languages]
    return found if len(set(found)) == len(found) else [None] * len(found)


def fits(texts: Sequence[str], names: Sequence[str | None]) -> list[Fit | None]:
    found = [Fit(np.zeros(len(texts)), np.full(len(texts), np.nan)) if name else None for name in names]
    for index, text in enumerate(texts if any(names) else ()):
        ranked, scores = zip(*_identifier().rank(text[:_LONGEST]), strict=True)
        for name, fit in zip(names, found, strict=True):
            if fit and scores[0] > scores[1]:
                fit.rank[index] = rank = ranked.index(name)
                fit.lead[index] = scores[rank] - scores[rank == 0]
    return found
