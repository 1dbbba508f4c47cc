"""Read from the ink itself the marks that the network gets wrong.

It does not know letters with a dot below, and drops them. It also takes most accents on an i for its dot.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from parlata.sources.ocr import DOT_BELOW
from parlata.sources.ocr.networks import Image, Letter

_BROAD = 0.4  # X-heights. A circumflex is, and a dot is not.
_SLANTED = 0.4  # The correlation of a mark's x and y. A dot has none.
_REACH = 0.8  # X-heights, between a mark and where the network places its letter.


class Mark(NamedTuple):
    x: float
    slant: float  # Positive for a grave accent, negative for an acute.
    width: int
    pixels: tuple[slice, slice]


def find_marks(ink: NDArray[np.float32], upper: float, lower: float) -> tuple[list[Mark], list[Mark]]:
    """The specks that stand just above the line's small letters, and those just below its baseline."""
    height = lower - upper
    dark = (ink > 0.4 * np.quantile(ink[int(upper) : int(lower) + 1], 0.97)).astype(np.uint8)
    _, labels, shapes, centres = cv2.connectedComponentsWithStats(dark)
    above, below = [], []
    for number, ((x, y, width, depth, _), (centre, middle)) in enumerate(zip(shapes, centres, strict=True)):
        if number and 0.13 * height < min(width, depth) and max(width, depth) < 0.75 * height:
            pixels = slice(max(0, y - 2), y + depth + 2), slice(max(0, x - 2), x + width + 2)
            moments = cv2.moments(ink[pixels] * (labels[pixels] == number))
            slant = moments["mu11"] / max(moments["mu20"] * moments["mu02"], 1) ** 0.5
            mark = Mark(centre, slant, width, pixels)
            if y + depth < upper + 1 and middle > upper - 0.8 * height:
                above.append(mark)
            elif y > lower + 1 and middle < lower + 0.55 * height and max(width, depth) < 0.42 * height:
                below.append(mark)
    return above, below


def without(image: Image, marks: list[Mark]) -> Image:
    cleared = image.copy()
    for mark in marks:
        cleared[mark.pixels] = np.median(image)
    return cleared


def restore_marks(letters: list[Letter], above: list[Mark], below: list[Mark], x_height: float) -> None:
    """Each mark only makes a reading likely. Mending then weighs it against the language's habits."""
    reach = _REACH * x_height
    texts = [" ", *(letter.best for letter in letters), " "]
    for before, letter, after in zip(texts, letters, texts[2:], strict=False):
        mark = min(above, key=lambda mark: abs(mark.x - letter.x), default=None)
        if letter.best != "i":
            continue
        if not mark or abs(mark.x - letter.x) > reach or before == "f" or not (before + after).isascii():
            # The mark touches a neighbour, or may be the neighbour's.
            letter.readings = {"i": 0.9, "ì": 0.01, "í": 0.01} | letter.readings
        elif abs(mark.slant) > _SLANTED:
            letter.readings = {"ì" if mark.slant > 0 else "í": 0.9, "i": 0.1}
        elif mark.width > _BROAD * x_height and "î" in letter.readings:
            letter.readings = {"î": 0.9, "i": 0.1}
    for mark in sorted(below):
        near = [
            x
            for x in letters
            if x.best.isalpha() and DOT_BELOW not in x.best and abs(x.x - mark.x) < 1.5 * reach
        ]
        near.sort(key=lambda letter: abs(letter.x - mark.x))
        # The tail of such a letter can look like a dot.
        if near and near[0].best not in "gjpqyçş":
            owner, *others = near
            owner.readings = {owner.best + DOT_BELOW: 0.9, owner.best: 0.1}
            for other in others:
                other.readings[other.best + DOT_BELOW] = 0.05
