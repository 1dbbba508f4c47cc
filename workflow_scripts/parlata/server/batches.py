"""One queue in front of the model. It translates what many people wait for in one batch, which is faster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from threading import Lock

from parlata.documents.passages import Translator
from parlata.io.tables import Languages

_SHARE = 2000  # Characters that one request has in a batch, so that a file does not hold up a sentence.
_Waiting = tuple[list[str], Future[list[str]]]


class Batches:
    def __init__(self, translators: Mapping[Languages, Translator]) -> None:
        self._translators = translators
        self._waiting: dict[Languages, list[_Waiting]] = defaultdict(list)
        self._lock, self._worker = Lock(), ThreadPoolExecutor(1)

    def translate(self, lines: list[str], direction: Languages) -> list[str]:
        outputs = []
        for share in _shares(lines):
            answer: Future[list[str]] = Future()
            with self._lock:
                self._waiting[direction].append((share, answer))
            self._worker.submit(self._take_waiting, direction)
            outputs += answer.result()
        return outputs

    def _take_waiting(self, direction: Languages) -> None:
        with self._lock:
            batch = self._waiting.pop(direction, [])
        if batch:
            self._answer(batch, direction)

    def _answer(self, batch: list[_Waiting], direction: Languages) -> None:
        try:
            outputs = iter(self._translators[direction].lines([line for share, _ in batch for line in share]))
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            else:  # One person's text must not fail the others'.
                for waiting in batch:
                    self._answer([waiting], direction)
            return
        for share, answer in batch:
            answer.set_result(list(islice(outputs, len(share))))


def _shares(lines: list[str]) -> Iterator[list[str]]:
    start, size = 0, 0
    for end, line in enumerate(lines, start=1):
        size += len(line)
        if size >= _SHARE or end == len(lines):
            yield lines[start:end]
            start, size = end, 0
