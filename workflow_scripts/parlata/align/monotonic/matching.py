"""Whether two texts translate each other at all, and whether their links are beyond doubt."""

import numpy as np

from parlata.align.monotonic.candidates import Candidates
from parlata.align.monotonic.side import Side
from parlata.sources.bitext import Sentence, is_printed

# Log odds from which two texts are believed to match: for one sentence, and what is added as the log of their
# length grows, since longer texts match here and there by chance.
_LEAST_ODDS, _ODDS_PER_LOG = 4.0, 1.5
_PLAIN = 0.5  # Evidence for each word of the likely links. Unrelated texts come nowhere near it.
_FEWEST_FOR_A_DECOY = 5
# Unrelated texts' log odds stay under their decoy's times the first, plus the second times the root of their
# length. They were fitted to themselves, and the decoy was not.
_TIMES_THE_DECOY, _CHANCE_ODDS = 1.4, 2.0
# Of sure texts: the most errors that are expected for each link, and the least share that is linked.
_FEW_ERRORS, _MOSTLY_LINKED = 0.025, 0.75


def is_sure(found: Candidates) -> bool:
    """A short text never is, for one error is always allowed for."""
    likely = found.probabilities
    is_linked = likely.sum() >= _MOSTLY_LINKED * _size(found)
    return bool(
        is_linked and likely @ (1 - likely) + 1 <= _FEW_ERRORS * likely.sum() and not needs_decoy(found)
    )


def least_odds(found: Candidates) -> float:
    return _LEAST_ODDS + _ODDS_PER_LOG * np.log(_size(found))


def needs_decoy(found: Candidates) -> bool:
    """Where the words say little, like lengths or layout may pass for a translation."""
    evidence = found.probabilities @ (found.evidence["any_order"] - found.evidence["chance"])
    (ours, theirs, _), (i, j, a, b) = found.texts, found.links.T
    words = found.probabilities @ (
        ours.starts[i + a] - ours.starts[i] + theirs.starts[j + b] - theirs.starts[j]
    )
    return _size(found) >= _FEWEST_FOR_A_DECOY and bool(evidence < _PLAIN * words)


def decoy(side: Side) -> Side:
    """The same sentences backwards, under the numbers and pages of those whose places they take.

    Any two chapters have like numbers and pages, but only the subtitles of one film have like times.
    """
    opens = [False, *(sentence.opens_paragraph for sentence in side.sentences[:0:-1])]
    sentences = [
        Sentence(
            x.text, place.first, place.last, opening, 0, x.verse, place.number * is_printed(place.number)
        )
        for place, x, opening in zip(side.sentences, side.sentences[::-1], opens, strict=True)
    ]
    return side.some(list(range(len(side)))[::-1], sentences)


def beats_decoy(found: Candidates, decoyed: Candidates) -> bool:
    margin = _CHANCE_ODDS * np.sqrt(found.probabilities.sum() + 1)
    return bool(found.log_odds() > _TIMES_THE_DECOY * decoyed.log_odds() + margin)


def _size(found: Candidates) -> int:
    return min(len(found.texts.ours), len(found.texts.theirs))
