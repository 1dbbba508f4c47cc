"""sacreBLEU's TER, several times faster and with the same counts.

Its search for shifts spends its time on a banded edit distance, in Python, for every candidate. The true
edit distance is never larger and takes a microsecond. So it picks the shift, and if the banded distance
of the winner is the same, no other candidate could have won.
"""

from collections.abc import Callable
from typing import Any

from rapidfuzz.distance import Levenshtein
from sacrebleu import TER
from sacrebleu.metrics import lib_ter


class QuickTER(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[float]:
        references = ref_kwargs["ref_words"]
        edits = min(_edits(hypothesis.split(), reference) for reference in references)
        return [edits, sum(map(len, references)) / len(references)]


def _edits(words: list[str], reference: list[str]) -> int:
    if not reference:
        return len(words)
    banded = lib_ter.BeamEditDistance(reference)
    alignment = banded(words)
    shifts = tried = 0
    while True:
        gain, shifted, now_tried = lib_ter._shift(
            words, reference, _quick(words, alignment, reference), tried
        )
        if gain <= 0 or now_tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + alignment[0]
        after = banded(shifted)
        if after[0] != alignment[0] - gain:
            gain, shifted, _ = lib_ter._shift(words, reference, banded, tried)
            if gain <= 0:
                return shifts + alignment[0]
            after = banded(shifted)
        words, alignment, shifts, tried = shifted, after, shifts + 1, now_tried


def _quick(
    words: list[str], alignment: tuple[int, str], reference: list[str]
) -> Callable[[list[str]], tuple[int, str]]:
    """The distance for `_shift`, which needs a trace only for the words that it starts from."""
    return lambda other: alignment if other is words else (Levenshtein.distance(other, reference), "")
