"""sacreBLEU's count of TER's edits, several times faster.

Its search for shifts spends its time on edit distances, in Python and within a band round the diagonal.
The true distance is never larger and takes a microsecond. So it picks the shift, and if the winner's
alignment stays in the band, no other candidate could have won. Otherwise sacreBLEU does the whole line.
"""

from collections import defaultdict
from functools import partial

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

Alignment = tuple[int, str]  # The distance, and sacreBLEU's trace of edits.


def edits(hypothesis: list[str], reference: list[str]) -> int:
    words, shifts, tried = hypothesis, 0, 0
    while words and reference and (alignment := _alignment(words, reference)):
        distance = partial(_distance, words, alignment, reference)
        gain, words, tried = lib_ter._shift(words, reference, distance, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + alignment[0]
        shifts += 1
    return lib_ter.translation_edit_rate(hypothesis, reference)[0]


def _distance(start: list[str], alignment: Alignment, reference: list[str], words: list[str]) -> Alignment:
    """The search needs a trace only for the words that it starts from."""
    return alignment if words is start else (Levenshtein.distance(words, reference), "")


def _alignment(words: list[str], reference: list[str]) -> Alignment | None:
    """The cheapest edits, with ties broken as sacreBLEU breaks them. None if they leave its band."""
    rows = _rows(words, reference)

    def cost(row: int, column: int) -> int:
        before = (1 << column) - 1
        return row + (rows[row][0] & before).bit_count() - (rows[row][1] & before).bit_count()

    row, column, slope = len(words), len(reference), len(reference) / len(words)
    distance = left = cost(row, column)
    trace = []
    while row or column:
        if row and not -lib_ter._BEAM_WIDTH <= column - int(row * slope) < lib_ter._BEAM_WIDTH:
            return None
        if row and column and words[row - 1] == reference[column - 1]:
            edit = lib_ter._OP_NOP
        elif row and column and cost(row - 1, column - 1) < left:
            edit = lib_ter._OP_SUB
        else:
            edit = lib_ter._OP_DEL if row and cost(row - 1, column) < left else lib_ter._OP_INS
        trace.append(edit)
        row -= edit != lib_ter._OP_INS
        column -= edit != lib_ter._OP_DEL
        left -= edit != lib_ter._OP_NOP
    return distance, "".join(reversed(trace))


def _rows(words: list[str], reference: list[str]) -> list[tuple[int, int]]:
    """Myers's bit-parallel table of distances: for each row, the columns at which it rises and falls."""
    places: dict[str, int] = defaultdict(int)
    for column, word in enumerate(reference):
        places[word] |= 1 << column
    every = (1 << len(reference)) - 1
    rows = [(every, 0)]
    for word in words:
        (rises, falls), equal = rows[-1], places[word]
        free = (((equal & rises) + rises) ^ rises) | equal | falls
        grew, shrank = (falls | ~(free | rises)) << 1 | 1, (rises & free) << 1
        rows.append(((shrank | ~(free | grew)) & every, grew & free & every))
    return rows
