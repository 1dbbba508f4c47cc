"""The miner: surface evidence for every pair of sentences, and the encoder where that leaves doubt."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parlata.align.encoder import Encoder
from parlata.align.mining.comparable import Comparable
from parlata.align.mining.judge import Link, judge, one_of_each_template
from parlata.align.mining.margin import margins, usual_rival
from parlata.align.surface import Surface
from parlata.progress import progress
from parlata.tables import Languages

log = logging.getLogger(__name__)

Queue = NDArray[np.int32]  # A row for each sentence: its text, its side, and its place there.

_LIKELY = 0.5
_TEACHES = 0.9  # Links with this score teach the lexicon.
_SETTLED = 0.99  # And with this one they need no encoder.
_MAX_SIBLINGS = 50  # Of the sentences that share a template, only so many are embedded.
_SMALLEST_ROUND = 200  # Sentences.
_ROUND_GROWTH = 0.5
_LEAST_GAIN = 0.01  # Embedding stops when a round changes less than this share of the likely links,
_FEWEST_TO_STOP = 30  # unless there are too few to tell.
_LEARN = 1


def mine(texts: Sequence[Comparable], languages: Languages, encoder: Encoder) -> list[Link]:
    """`encoder` should have a cache: each round asks again for what earlier rounds embedded."""
    if not texts:
        return []
    surface = Surface(*([s for text in texts for s in text.sentences[side]] for side in (0, 1)))
    links = _compare(texts, surface)
    if _LEARN:
        surface.learn([_sentences(link, texts) for link in _distinct(links, texts, _TEACHES)])
        links = _compare(texts, surface)
    return _resolve_doubts(texts, links, languages, encoder)


def _compare(texts: Sequence[Comparable], surface: Surface) -> list[Link]:
    for text in progress(texts, "Comparing sentences", unit=" texts"):
        text.surface = surface.similarity(*text.sentences)
    return judge(texts)[0]


def _resolve_doubts(
    texts: Sequence[Comparable], links: list[Link], languages: Languages, encoder: Encoder
) -> list[Link]:
    """Embed the most promising sentences first, in growing rounds, for as long as that changes links.

    Between related languages this ends early. Where the surface says nothing, it ends with all embedded.
    """
    queue, done = _queue(texts, links), 0
    likely = _distinct(links, texts, _LIKELY)
    while done < len(queue):
        batch = queue[done : done + max(_SMALLEST_ROUND, int(_ROUND_GROWTH * max(done, len(likely))))]
        done += len(batch)
        _embed(texts, batch, languages, encoder)
        links, calibration = judge(texts)
        before, likely = likely, _distinct(links, texts, _LIKELY)
        changed = _changes(before, likely, batch)
        log.info(
            "%d sentences embedded; %d likely links, %d changed; %s", done, len(likely), changed, calibration
        )
        if len(likely) >= _FEWEST_TO_STOP and changed < _LEAST_GAIN * len(likely):
            break
    return links


def _queue(texts: Sequence[Comparable], links: list[Link]) -> Queue:
    """The sentences that are in no settled link, by the best margin that each could still win."""
    settled: list[list[Link]] = [[] for _ in texts]
    for link in links:
        if link.score >= _SETTLED:
            settled[link.text].append(link)
    rival = usual_rival(text.surface for text in texts)
    siblings: Counter[int] = Counter()
    entries, promises = [], []
    for index, text in enumerate(texts):
        still_open = text.allowed(margins(text.surface, rival))
        for link in settled[index]:
            still_open[link.row] = still_open[:, link.column] = -np.inf
        for row, template in enumerate(text.templates):
            siblings[template] += 1
            if siblings[template] > _MAX_SIBLINGS:
                still_open[row] = -np.inf
        for side, promise in enumerate((still_open.max(axis=1), still_open.max(axis=0))):
            places = np.flatnonzero(promise > -np.inf)
            entries.append(np.column_stack(np.broadcast_arrays(index, side, places)).astype(np.int32))
            promises.append(promise[places])
    return np.concatenate(entries)[np.argsort(-np.concatenate(promises), kind="stable")]


def _embed(texts: Sequence[Comparable], batch: Queue, languages: Languages, encoder: Encoder) -> None:
    fresh: tuple[list[str], list[str]] = [], []
    for index, side, place in batch.tolist():
        texts[index].embedded[side].append(place)
        fresh[side].append(texts[index].sentences[side][place])
    # Fills the cache in large batches, which a text's few sentences would not make.
    for sentences, language in zip(fresh, languages, strict=True):
        for start in range(0, len(sentences), 50_000):
            encoder.embed(sentences[start : start + 50_000], language)
    for index in np.unique(batch[:, 0]):
        texts[index].update_cosines(encoder, languages)


def _changes(before: list[Link], after: list[Link], batch: Queue) -> int:
    """Links won or lost through the batch's sentences, rather than through a shift in the calibration."""
    fresh = set(map(tuple, batch.tolist()))
    changed = {link[:3] for link in before} ^ {link[:3] for link in after}
    return sum((text, 0, row) in fresh or (text, 1, column) in fresh for text, row, column in changed)


def _distinct(links: list[Link], texts: Sequence[Comparable], least_score: float) -> list[Link]:
    good = [link for link in links if link.score >= least_score]
    return [good[place] for place in one_of_each_template(good, texts)]


def _sentences(link: Link, texts: Sequence[Comparable]) -> tuple[str, str]:
    ours, theirs = texts[link.text].sentences
    return ours[link.row], theirs[link.column]
