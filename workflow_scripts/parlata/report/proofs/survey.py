"""For the report: a sample of each document's pages, and the documents that lost much of their text."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf

from parlata.io.files import write_json
from parlata.io.notes import Notes
from parlata.report.proofs.drawing import Proof
from parlata.report.proofs.fates import KEPT, Fate, Links
from parlata.runtime.progress import progress
from parlata.sources.pdf.layout import Layout, read_layouts
from parlata.sources.pdf.page import LOSSES, page_ranges
from parlata.sources.pdf.pages import open_document

_MUCH = 0.2  # Of a document's running text.
_SAMPLE_HEIGHT = 800  # Pixels.


def survey_pages(
    layouts: list[Path], aligned: Path, pairs: Path, rejected: Path, samples: Path, notes: Path
) -> None:
    links, noted, sampled = Links(aligned, pairs, rejected), Notes(), []
    for path in progress(layouts, "Surveying pages", unit=" documents"):
        for layout in read_layouts(path):
            fates = list(links.fates(layout))
            outcomes = _outcomes(layout, fates)
            total = sum(outcomes.values(), Counter[str]())
            share = total[KEPT] / max(total.total(), 1)
            if share < 1 - _MUCH:
                noted.warnings.append(_loss(layout, outcomes, total))
            images = list(_images(layout, fates, links))
            sampled.append({"document": Path(layout.path).name, "share": share, "images": images})
    write_json(samples, sampled)
    noted.write(notes)


def _outcomes(layout: Layout, fates: list[Fate]) -> dict[int, Counter[str]]:
    """For each page, its running text's characters by what became of them."""
    outcomes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    areas = [(fate.outcome, area) for fate in fates for area in fate.sentence.areas]
    for outcome, area in areas + [(reason, area) for reason, area in layout.left_out if reason in LOSSES]:
        outcomes[area.page][outcome] += area.characters
    return outcomes


def _loss(layout: Layout, outcomes: dict[int, Counter[str]], total: Counter[str]) -> str:
    shares = {reason: count / total.total() for reason, count in total.most_common() if reason != KEPT}
    reasons = ", ".join(f"{x:.0%} {reason.replace('_', ' ')}" for reason, x in shares.items() if x >= 0.01)
    worst = [page for page, own in outcomes.items() if own[KEPT] < 0.5 * own.total()]
    worst = worst or [page for page, own in outcomes.items() if own[KEPT] < (1 - _MUCH) * own.total()]
    return (
        f"{layout.path}: {sum(shares.values()):.0%} of its running text is in no kept pair ({reasons}), "
        f"most of all on pages {page_ranges(worst)} of the file. The target `proofs` draws them."
    )


def _images(layout: Layout, fates: list[Fate], links: Links) -> Iterator[dict[str, Any]]:
    """The page of the middle pair, and that of its other side."""
    kept = [fate for fate in fates if fate.outcome == KEPT]
    numbers = sorted(fate.pair or 0 for fate in kept)
    middle = [fate for fate in kept if fate.pair == numbers[len(numbers) // 2]] or fates[len(fates) // 2 :][
        :1
    ]
    proof = Proof(layout, fates, links.languages)
    with open_document(Path(layout.path)) as document:
        for index in sorted({fate.sentence.areas[0].page for fate in middle})[:2]:
            page = document[index]
            proof.draw(page)
            zoom = _SAMPLE_HEIGHT / page.rect.height
            jpeg = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("jpeg", jpg_quality=55)
            yield {"label": layout.labels[index], "jpeg": base64.b64encode(jpeg).decode()}
