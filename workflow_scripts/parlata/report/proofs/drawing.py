"""Colour a page by what became of its text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from parlata.report.proofs.fates import KEPT, UNPAIRED, Fate
from parlata.sources.pdf.layout import Layout
from parlata.sources.pdf.page import Box

Colour = tuple[float, float, float]
# From Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
_SIDES: tuple[Colour, ...] = ((0.34, 0.71, 0.91), (0.94, 0.89, 0.26))
_PAIRS: tuple[Colour, ...] = ((0, 0.45, 0.7), (0.9, 0.62, 0), (0, 0.62, 0.45), (0.8, 0.47, 0.65), (0, 0, 0))
_REJECTED, _LEFT_OUT, _LABEL = (0.84, 0.2, 0), (0.5, 0.5, 0.5), (0.25, 0.25, 0.25)
_TAG_SIZE = 4.5
_SELF_EVIDENT = 4  # Characters. So small a mark is greyed, and not labelled.


class Proof:
    """What to draw on the pages of one file."""

    def __init__(self, layout: Layout, fates: Iterable[Fate], languages: Sequence[str]) -> None:
        self._layout, self._languages = layout, languages
        self._sentences: defaultdict[int, list[tuple[Fate, list[Box]]]] = defaultdict(list)
        for fate in fates:
            for index in {area.page for area in fate.sentence.areas}:
                self._sentences[index].append((fate, [x.box for x in fate.sentence.areas if x.page == index]))
        self._left_out = defaultdict(list)
        for reason, area in layout.left_out:
            self._left_out[area.page].append((reason, area))

    def draw(self, page: Any) -> None:
        page.set_rotation(self._layout.turns[page.number])
        if page.rotation:
            page.remove_rotation()
        shape = page.new_shape()
        tags = []
        for fate, boxes in self._sentences[page.number]:
            _fill(shape, boxes, _SIDES[fate.side] if fate.outcome in (KEPT, UNPAIRED) else _REJECTED)
            if fate.pair and fate.outcome == KEPT:
                colour = _PAIRS[fate.pair % len(_PAIRS)]
                _fill(shape, [box._replace(top=box.bottom - 1) for box in boxes], colour, opacity=1)
                tags.append((boxes[0], str(fate.pair), colour))
            elif fate.outcome != UNPAIRED:
                tags.append((boxes[0], f"{fate.pair or ''} {fate.outcome}".strip(), _REJECTED))
        left_out = self._left_out[page.number]
        _fill(shape, [area.box for _, area in left_out], _LEFT_OUT)
        for (before, above), (reason, area) in zip([("", None), *left_out], left_out, strict=False):
            goes_on = above and reason == before and abs(area.box.top - above.box.top) < 30
            if not goes_on and area.characters > _SELF_EVIDENT:
                tags.append((area.box, reason, _LABEL))
        for box, text, colour in tags:
            shape.insert_text((box.left, box.top + 1), text, fontsize=_TAG_SIZE, color=colour)
        self._draw_legend(shape, page.rect.height)
        shape.commit()

    def _draw_legend(self, shape: Any, height: float) -> None:
        entries = [
            *zip(self._languages, _SIDES, strict=True),
            ("rejected", _REJECTED),
            ("left out", _LEFT_OUT),
        ]
        x = 6.0
        for name, colour in entries:
            _fill(shape, [Box(x - 2, height - 12, x + 3.5 * len(name) + 2, height - 3)], colour)
            shape.insert_text((x, height - 5.5), name, fontsize=6)
            x += 3.5 * len(name) + 8
        shape.insert_text((x, height - 5.5), "A pair's sides have one number and underline.", fontsize=6)


def _fill(shape: Any, boxes: Sequence[Box], colour: Colour, opacity: float = 0.3) -> None:
    if boxes:
        for box in boxes:
            shape.draw_rect(tuple(box))
        shape.finish(color=None, fill=colour, fill_opacity=opacity, width=0)
