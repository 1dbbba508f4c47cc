"""Follow each printed sentence to the pair that holds it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from parlata.io.tables import FLAW, Pair, read_pairs, table_languages
from parlata.sources.pdf.layout import Layout, PlacedSentence

KEPT, UNPAIRED = "kept", "no translation found"


class Fate(NamedTuple):
    sentence: PlacedSentence
    side: int
    outcome: str  # KEPT, UNPAIRED, or the reason of a rejection.
    pair: int | None = None  # Its number in the document.


class Links:
    """A source's links by document, with the outcome of each."""

    def __init__(self, aligned: Path, pairs: Path | None = None, rejected: Path | None = None) -> None:
        """Without the tables that cleaning wrote, only the reader's own objections are known."""
        self.languages = table_languages(aligned)
        self._links: defaultdict[str, list[Pair]] = defaultdict(list)
        self._reasons = {}
        for pair in read_pairs(aligned):
            self._links[pair.document.rpartition("#")[0]].append(pair)
            self._reasons[pair.id] = pair.extra.get(FLAW, "").partition(":")[0] or KEPT
        # The kept come last, because a repeat of a kept pair was read rightly.
        for table in filter(None, (rejected, pairs)):
            self._reasons |= {pair.id: pair.extra.get("reason", KEPT) for pair in read_pairs(table)}

    def fates(self, layout: Layout) -> Iterator[Fate]:
        links = self._links[layout.name]
        for side, language in enumerate(self.languages):
            sentences = [sentence for sentence in layout.sentences if sentence.language == language]
            found = _holders([x.text for x in sentences], (link.texts[side] for link in links))
            for index, sentence in enumerate(sentences):
                if index in found:
                    yield Fate(sentence, side, self._reasons[links[found[index]].id], found[index] + 1)
                else:
                    yield Fate(sentence, side, sentence.flaw or UNPAIRED)


def _holders(sentences: Sequence[str], texts: Iterable[str]) -> dict[int, int]:
    """For each sentence that is in one of the texts, which. A text is a run of sentences."""
    sentences = [sentence.replace(" ", "") for sentence in sentences]
    starts = defaultdict(list)
    for index, sentence in enumerate(sentences):
        starts[sentence[:8]].append(index)
    found: dict[int, int] = {}
    last = 0
    for number, text in enumerate(text.replace(" ", "") for text in texts):
        candidates = (start for size in range(1, 9) for start in starts.get(text[:size], ()))
        runs = (run for start in candidates if start not in found and (run := _run(sentences, start, text)))
        # A sentence may be printed many times. Links come in order, so take the next one.
        if run := min(runs, key=lambda run: (run.start < last, abs(run.start - last)), default=None):
            found |= dict.fromkeys(run, number)
            last = run.stop
    return found


def _run(sentences: Sequence[str], start: int, text: str) -> range | None:
    stop, position = start, 0
    while position < len(text):
        if stop == len(sentences) or not text.startswith(sentences[stop], position):
            return None
        position, stop = position + len(sentences[stop]), stop + 1
    return range(start, stop)
