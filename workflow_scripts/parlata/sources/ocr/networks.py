"""PaddleOCR's two networks, as the package RapidOCR ships them: one finds lines, and one reads a line.

They are run directly, because mending needs the letters that the reader thought second best.
"""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

Image = NDArray[Any]  # Bytes of grey, height by width.
FINDER, READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_LINE_HEIGHT = 48  # Pixels.
_SQUEEZE = 0.85  # Of a line's width. It is read as well, and sooner.
_LEAST_LIKELY = 0.002  # For a letter to be kept as an alternative.


@dataclass
class Letter:
    x: float  # Of its middle, roughly, in the line's pixels.
    readings: dict[str, float]  # The probabilities of its likeliest readings, best first.

    @property
    def best(self) -> str:
        return next(iter(self.readings))


@cache
def _session(name: str) -> Any:
    package = find_spec("rapidocr")
    assert package and package.origin
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Pages side by side use cores better.
    # Every picture has its own size. Keeping the memory of a line's saves a tenth, and a page's is large.
    options.enable_mem_pattern, options.enable_cpu_mem_arena = False, name == READER
    return onnxruntime.InferenceSession(Path(package.origin).with_name("models") / name, options)


@cache
def alphabet() -> list[str]:
    """By the reader's output. The first stands for no letter."""
    return ["", *_session(READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _run(name: str, image: Image) -> NDArray[np.float32]:
    channels = np.repeat(image[None, None], 3, axis=1).astype(np.float32) / 127.5 - 1
    session = _session(name)
    return session.run(None, {session.get_inputs()[0].name: channels})[0][0]


def text_mask(image: Image, scale: float) -> Image:
    """True along the middle of each line of text. The network sees the page at `scale`."""
    height, width = image.shape
    size = [max(32, round(side * scale / 32) * 32) for side in (width, height)]
    chances = _run(FINDER, cv2.resize(image, size, interpolation=cv2.INTER_AREA))[0]
    return (cv2.resize(chances, (width, height)) > 0.3).astype(np.uint8)


def read_line(image: Image) -> list[Letter]:
    height, width = image.shape
    size = max(16, round(_SQUEEZE * width * _LINE_HEIGHT / height / 8) * 8), _LINE_HEIGHT
    frames = _run(READER, cv2.resize(image, size, interpolation=cv2.INTER_AREA))  # Frames by letters.
    best = frames.argmax(axis=1)
    letters = []
    for run in np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1):
        if best[run[0]]:
            frame = frames[run[frames[run, best[run[0]]].argmax()]]
            likely = sorted(np.flatnonzero(frame > _LEAST_LIKELY), key=lambda index: -frame[index])
            # A letter that straddles two frames shares each with the blank, which is no rival reading.
            readings = {alphabet()[n]: float(frame[n] / (1 - frame[0])) for n in likely[:6] if n}
            letters.append(Letter((run.mean() + 0.5) * width / len(frames), readings))
    return letters
