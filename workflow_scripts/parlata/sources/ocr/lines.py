"""Find and read the lines of a page's picture, and measure each as if it had been typeset."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf

from parlata.sources.bitext import UNKNOWN
from parlata.sources.ocr import DOT_BELOW
from parlata.sources.ocr.diacritics import find_marks, restore_marks, without
from parlata.sources.ocr.networks import Image, Letter, read_line, text_mask
from parlata.text.words import has_unspaced

Shape = tuple[Sequence[float], Sequence[float], float]  # A tilted box: its centre, size and angle.
_FINDER_PIXELS = 700_000  # In the page as the line finder first sees it.
_LEAST_BAND = 3.5  # Pixels. Lines that it sees thinner run together.
_ROMAN = {letter: pymupdf.get_text_length(letter, "tiro", 1) for letter in map(chr, range(33, 127))}
_X_HEIGHT = 0.46  # Ems.
_LEGIBLE = 0.88  # The mean probability of a line's letters.
_STRETCHED = 1.3  # A word this much wider than its letters has lost some.
_SAMPLE = 9  # Lines.


class ReadWord(NamedTuple):
    left: float
    right: float
    letters: list[dict[str, float]]
    is_whole: bool = True  # The network drops the letters that it does not know.

    @property
    def text(self) -> str:
        return "".join(next(iter(readings)) for readings in self.letters)


class ReadLine(NamedTuple):
    """In pixels of the straightened page."""

    words: list[ReadWord]
    baseline: float
    size: float
    stroke: float  # The thickness of its letters, in ems.
    is_legible: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class ReadPage(NamedTuple):
    turn: int  # The degrees, clockwise, by which it was stood upright,
    skew: float  # and anticlockwise, by which it was then straightened.
    lines: list[ReadLine]


def read_picture(image: Image) -> ReadPage:
    """A page whose lines cannot be read may be lying sideways, or upside down."""
    image = _evenly_lit(image)
    samples = []
    for turn in (0, 90, 270, 180):
        skew, straight, bands = _find_lines(np.ascontiguousarray(np.rot90(image, -turn // 90)))
        long = [band for band in bands if max(band[2:]) > 5 * min(band[2:])] or bands
        chosen = long[:: len(long) // _SAMPLE + 1]
        sample = [line for band in chosen if (line := _read(straight, *band))]
        upright = sum(width - height for _, _, width, height in bands) >= 0
        if upright and 4 * sum(line.is_legible for line in sample) >= len(sample):
            rest = [line for band in bands if band not in chosen and (line := _read(straight, *band))]
            return ReadPage(turn, skew, sample + rest)
        samples.append([line for line in sample if not line.is_legible])
    return ReadPage(0, 0, samples[0])


def _find_lines(image: Image) -> tuple[float, Image, list[list[int]]]:
    """The skew, the straightened page, and the band of each line on it."""
    scale = min(1, (_FINDER_PIXELS / image.size) ** 0.5)
    mask = text_mask(image, scale)
    shapes = _shapes(mask)
    if shapes and (band := float(np.median([min(size) for _, size, _ in shapes])) * scale) < _LEAST_BAND:
        shapes = _shapes(mask := text_mask(image, min(1, scale * min(2, 1.3 * _LEAST_BAND / band))))
    skew = _skew(shapes)
    height, width = image.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    straight = cv2.warpAffine(image, turn, (width, height), borderValue=255)
    return skew, straight, list(_bands(cv2.warpAffine(mask, turn, (width, height))))


def _bands(mask: Image) -> Iterator[list[int]]:
    """Left, top, width and height. The height is that of most of the line, not of its initial."""
    _, labels, shapes, _ = cv2.connectedComponentsWithStats(mask)
    for number, (x, y, width, height, _) in enumerate(shapes.tolist()[1:], start=1):
        covered = (labels[y : y + height, x : x + width] == number).mean(axis=1)
        rows = np.flatnonzero(covered > 0.35 * covered.max())
        yield [x, y + int(rows[0]), width, len(rows)]


def _evenly_lit(image: Image) -> Image:
    """White paper and black ink, whatever the tint and the shadows."""
    small = cv2.resize(image, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    paper = cv2.blur(cv2.dilate(small, np.ones((9, 9))), (9, 9))
    return cv2.divide(cv2.blur(image, (2, 2)), cv2.resize(paper, image.shape[::-1]), scale=255)


def _shapes(mask: Image) -> list[Shape]:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [shape for shape in map(cv2.minAreaRect, outlines) if min(shape[1]) > 2]


def _skew(shapes: list[Shape]) -> float:
    angles = [(angle + 45) % 90 - 45 for _, size, angle in shapes if max(size) > 8 * min(size)]
    return (
        float(np.mean(sorted(angles)[len(angles) // 4 : len(angles) - len(angles) // 4])) if angles else 0.0
    )


def _read(image: Image, x: int, y: int, width: int, height: int) -> ReadLine | None:
    """The finder marks a band along the line's middle, which the line exceeds all round."""
    if min(width, height) < 4:
        return None
    border = round(0.8 * width * height / (width + height))
    left, top = max(0, x - border), max(0, y - border)
    crop = image[top : y + height + border, left : x + width + border]
    ink = (255 - crop.astype(np.float32)).clip(40) - 40
    middle = ink[y - top : y - top + height]
    upper, lower = _dense_rows(ink.sum(axis=1), y - top + height // 2)
    if not middle.any() or lower - upper < 2:
        return None
    above, below = find_marks(ink, upper, lower)
    letters = read_line(without(crop, below))
    restore_marks(letters, above, below, lower - upper)
    x_height = lower - upper
    tall = ink[max(0, round(upper - 0.5 * x_height)) : round(lower) + 1].max(axis=0)
    words = list(_words(letters, tall > 0.45 * tall.max(), x_height)) or [
        ReadWord(0, len(tall), [{UNKNOWN: 0}])
    ]
    sureness = [max(readings.values()) for word in words for readings in word.letters]
    is_legible = sum(sureness) > _LEGIBLE * len(sureness) and len(letters) > 0.35 * width / x_height - 1
    size = _size(words, x_height) if is_legible else x_height / _X_HEIGHT
    placed = [
        ReadWord(left + x.left, left + x.right, x.letters, _size([x], 0) < _STRETCHED * size) for x in words
    ]
    return ReadLine(placed, top + lower, size, _stroke(middle) / size, is_legible)


def _size(words: list[ReadWord], x_height: float) -> float:
    """From the words' widths and, where there are enough small letters, from the height of those."""
    text = "".join(word.text for word in words)
    size = sum(word.right - word.left + 1 for word in words) / sum(map(_roman_width, text))
    is_small = sum(letter in "acemnorsuvxz" for letter in text) > 0.3 * len(text)
    return (size * x_height / _X_HEIGHT) ** 0.5 if x_height and is_small else size


def _stroke(ink: np.ndarray) -> float:
    """The mean length, in pixels, of the runs of ink along the rows."""
    black = max(1, float(np.quantile(ink, 0.97)))
    return float(ink.sum()) / black / max(1, int((np.diff((ink > black / 2).astype(int)) > 0).sum()))


def _roman_width(letter: str) -> float:
    if letter == DOT_BELOW:
        return 0
    return _ROMAN.get(unicodedata.normalize("NFD", letter)[0], 0.5 + has_unspaced(letter) / 2)


def _dense_rows(profile: np.ndarray, inside: int) -> tuple[float, float]:
    """Where the ink thins out above and below the row `inside`: the x-height and the baseline."""
    level = 0.55 * np.median(profile[max(0, inside - 3) : inside + 4])
    edges = []
    for step in (-1, 1):
        row = inside
        while 0 <= row + step < len(profile) and profile[row + step] > level:
            row += step
        beyond = profile[row + step] if 0 <= row + step < len(profile) else 0
        edges.append(
            row + step * float(np.clip((profile[row] - level) / max(profile[row] - beyond, 1), 0, 1))
        )
    return edges[0], edges[1]


def _words(letters: list[Letter], inked: np.ndarray, x_height: float) -> Iterator[ReadWord]:
    """The network says where most spaces are. A gap as wide as those is one too."""
    solid = [index for index, letter in enumerate(letters) if letter.best != " "]
    gaps = {b: _widest_gap(inked, int(letters[a].x), int(letters[b].x)) for a, b in pairwise(solid)}
    spaces = {index for index in gaps if letters[index - 1].best == " "}
    least = max(0.6 * x_height, 0.8 * median([len(gaps[index]) for index in spaces] or [len(inked)]))
    pairs = ((index, letters[index - 1].best + letters[index].best) for index in gaps)
    spaces |= {x for x, pair in pairs if len(gaps[x]) > least and pair.isalnum() and not pair.isdigit()}
    starts = [*solid[:1], *sorted(spaces), len(letters)]
    cuts = [0, *(gaps[index].start for index in sorted(spaces)), len(inked)]
    for (first, stop), (start, end) in zip(pairwise(starts), pairwise(cuts), strict=False):
        run = [letter for letter in letters[first:stop] if letter.best != " "]
        columns = start + np.flatnonzero(inked[start:end])
        left, right = (columns[0], columns[-1] + 1) if len(columns) else (run[0].x, run[-1].x + 1)
        yield ReadWord(float(left), float(right), [letter.readings for letter in run])


def _widest_gap(inked: np.ndarray, start: int, stop: int) -> range:
    columns = np.r_[start, start + np.flatnonzero(inked[start:stop]), stop]
    widest = np.diff(columns).argmax()
    return range(columns[widest] + 1, columns[widest + 1])
