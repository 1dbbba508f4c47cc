"""Where two languages take turns down a column, give each text and the translation after it one number."""

from itertools import groupby, pairwise
from statistics import median

from parlata.sources.pdf.flow import Printed
from parlata.sources.pdf.page import Passage
from parlata.sources.side_by_side import length_spread

_FEWEST_TURNS = 6
_UNSTEADY = 0.4  # A spread of lengths beyond which a text and the next are often no translations.


def number_turns(text: list[tuple[int, Passage]], sides: list[list[Printed]]) -> list[list[Printed]]:
    """`text` is each passage with its language, in reading order. Printed numbers are better."""
    runs = [(side, [passage for _, passage in run]) for side, run in groupby(text, lambda found: found[0])]
    gaps: tuple[list[float], list[float]] = ([], [])  # After a run of each language.
    for (side, before), (_, after) in pairwise(runs):
        if before[-1].column is after[0].column:
            gaps[side].append(after[0].lines[0].baseline - before[-1].lines[-1].baseline)
    numbered = all(2 * sum(bool(x.sentence.number) for x in side) > len(side) for side in sides)
    if numbered or not all(gaps) or sum(map(len, gaps)) < max(_FEWEST_TURNS, 0.6 * len(runs)):
        return sides
    # A translation stands nearer to its own text than to the next.
    first, second = map(median, gaps)
    leader = int(second < first) if abs(first / second - 1) > 0.05 else runs[0][0]
    start = int(runs[0][0] != leader)
    lengths = [sum(len(passage.text) for passage in run) for _, run in runs[start:]]
    if length_spread(zip(lengths[::2], lengths[1::2], strict=False)) > _UNSTEADY:
        return sides
    turns = {
        word: f"turn {index // 2 + 1}"
        for index, (_, passages) in enumerate(runs[start:])
        for passage in passages
        for line in passage.lines
        for word in line.words
    }
    return [
        [Printed(x._replace(number=turns.get(words[0][1], "")), words) for x, words in side] for side in sides
    ]
