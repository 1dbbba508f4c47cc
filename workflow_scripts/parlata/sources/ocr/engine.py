"""Read many pages side by side, and never the same page twice."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pydantic import TypeAdapter

from parlata.config.formats import page_images
from parlata.io.files import file_digest, short_digest, written_aside
from parlata.runtime.methods import method_of
from parlata.runtime.progress import progress
from parlata.sources.ocr.lines import ReadPage, read_picture
from parlata.sources.ocr.networks import Image

_DPI, _MOST_PIXELS = 300, 9_000_000
_JSON = TypeAdapter(ReadPage)


class Scan(NamedTuple):
    page: int
    points_per_pixel: float
    read: ReadPage


def read_scans(
    path: Path, document: Any, indexes: Sequence[int], cache: Path | None, threads: int
) -> Iterator[Scan]:
    """Each page is cached as soon as it is read, so that a killed job loses little."""
    folder = cache and cache / short_digest(
        *map(file_digest, page_images(path) or [path]), method_of("sources.ocr")
    )

    def read(index: int, image: Image | None) -> ReadPage:
        if folder and image is None:
            return _JSON.validate_json((folder / f"{index}.json").read_bytes())
        assert image is not None
        found = read_picture(image)
        if folder:
            with written_aside(folder / f"{index}.json") as aside:
                aside.write_bytes(_JSON.dump_json(found))
        return found

    def picture(index: int) -> Image | None:
        return None if folder and (folder / f"{index}.json").exists() else _picture(document[index])

    with (
        ThreadPoolExecutor(threads) as pool,
        progress(None, f"OCR of {path.name}", total=len(indexes), unit=" pages") as bar,
    ):
        # PyMuPDF draws in this thread alone, and only a few pages ahead.
        for start in range(0, len(indexes), 4 * threads):
            batch = indexes[start : start + 4 * threads]
            for index, found in zip(batch, pool.map(read, batch, map(picture, batch)), strict=True):
                bar.update()
                yield Scan(index, 1 / _zoom(document[index]), found)


def _zoom(page: Any) -> float:
    return min(_DPI / 72, (_MOST_PIXELS / abs(page.rect)) ** 0.5)


def _picture(page: Any) -> Image:
    drawn = page.get_pixmap(matrix=pymupdf.Matrix(_zoom(page), _zoom(page)), colorspace="gray")
    return np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width)
