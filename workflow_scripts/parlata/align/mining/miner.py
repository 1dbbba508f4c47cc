"""The miner: surface evidence for every pair of sentences, and the encoder where that leaves doubt."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from parlata.align.cache import CachedEncoder
from parlata.align.encoder import Encoder
from parlata.align.mining.check import Checked, Checker
from parlata.align.mining.comparable import Comparable, Sentence
from parlata.align.mining.joins import join_halves
from parlata.align.mining.judge import Judge, Link, one_of_each_template
from parlata.align.mining.projection import Projection
from parlata.align.mining.shortlist import Shortlist
from parlata.align.surface import Surface
from parlata.io.tables import Languages
from parlata.runtime.progress import progress

log = logging.getLogger(__name__)

_LIKELY = 0.5
_TEACHES = 0.9  # Links with this score teach the lexicon,
_SETTLED = 0.99  # and with this one they need no encoder.
_SMALLEST_ROUND = 200  # Sentences.
_LEAST_YIELD = 0.02  # Rounds stop when one changes fewer likely links than this for each sentence embedded,
_FEWEST_TO_STOP = 30  # unless there are too few links to tell.
_FEWEST_MISSED = 3
_TEACHES_OTHERS, _FEWEST_TO_TEACH, _FOLDS = 0.8, 20, 4
_TEXTS_PER_CALL = 50_000


def mine(
    texts: Sequence[Comparable],
    languages: Languages,
    encoder: CachedEncoder,
    trusted: Sequence[tuple[str, str]] = (),
    max_per_template: int | None = None,
) -> list[Checked]:
    """`trusted` pairs teach the languages' words. `max_per_template` is the limit in cleaning."""
    if not texts:
        return []
    ours, theirs = ([sentence for text in texts for sentence in text.sentences[side]] for side in (0, 1))
    surface = Surface(ours, theirs, trusted)
    surface.learn(_sure_pairs(_original(texts), surface))
    _compare(texts, surface)
    _join_halves(texts, surface)
    project = partial(Projection, encoder, languages, (ours, theirs), surface.grams)
    miner = _Miner(texts, languages, encoder, project(trusted))
    checker = Checker(texts, languages, encoder, max_per_template)
    checker.read(miner.links)
    miner.resolve_doubts()
    if sum(len(places) for text in texts for places in text.embedded) > (len(ours) + len(theirs)) / 2:
        # The surface did not suffice, so there is much to learn about these languages.
        miner.learn_from_other_texts(lambda sure: (surface.trusting(sure), project([*trusted, *sure])))
    return checker.check(miner.links, surface.words)


def _compare(texts: Sequence[Comparable], surface: Surface) -> None:
    for text in progress(texts, "Comparing sentences", unit=" texts"):
        text.surface = surface.similarity(*text.sentences)


def _original(texts: Sequence[Comparable]) -> list[Comparable]:
    """The first text that has each template. A bot's later ones teach nothing new."""
    first = {
        template: index
        for index in reversed(range(len(texts)))
        for template in texts[index].templates.tolist()
    }
    return [texts[index] for index in sorted(set(first.values()))]


def _sure_pairs(texts: Sequence[Comparable], surface: Surface) -> list[tuple[str, str]]:
    _compare(texts, surface)
    sure = one_of_each_template((link for link in Judge(texts).links() if link.score >= _TEACHES), texts)
    return [texts[link.text].pair(link.row, link.column) for link in sure]


def _join_halves(texts: Sequence[Comparable], surface: Surface) -> None:
    judge = Judge(texts)
    for index, links in groupby(judge.links(), key=lambda link: link.text):
        if texts[index].is_passage:
            join_halves(texts[index], list(links), surface, judge.rival)


class _Miner:
    def __init__(
        self, texts: Sequence[Comparable], languages: Languages, encoder: Encoder, projection: Projection
    ) -> None:
        self._texts, self._languages, self._encoder, self._projection = texts, languages, encoder, projection
        self._judge = Judge(texts)
        self.links = self._judge.links()

    def distinct_links(self, least_score: float) -> list[Link]:
        return one_of_each_template((link for link in self.links if link.score >= least_score), self._texts)

    def resolve_doubts(self) -> None:
        """Check the unsettled links; then embed the most promising sentences while that changes anything."""
        settled = [link for link in self.links if link.score >= _SETTLED]
        shortlist = Shortlist(self._texts, settled, self._judge.rival)
        self._embed(shortlist.take_ends([link for link in self.links if link.score >= _LIKELY]))
        while batch := shortlist.take_best(max(_SMALLEST_ROUND, shortlist.taken // 2)):
            changed, likely = self._embed(batch), self.distinct_links(_LIKELY)
            if len(likely) >= _FEWEST_TO_STOP and changed < _LEAST_YIELD * len(batch):
                if not self._surface_suffices(shortlist):
                    self._embed(shortlist.take_best(len(shortlist)))
                return

    def learn_from_other_texts(
        self, teach: Callable[[list[tuple[str, str]]], tuple[Surface, Projection]]
    ) -> None:
        """Compare each text anew, trusting the sure links of other folds. Its own would prove themselves."""
        sure = self.distinct_links(_TEACHES_OTHERS)
        if len(sure) < _FEWEST_TO_TEACH:
            return
        for fold in range(_FOLDS):
            others = [link for link in sure if link.text % _FOLDS != fold]
            surface, projection = teach([self._texts[k.text].pair(k.row, k.column) for k in others])
            _compare(self._texts[fold::_FOLDS], surface)
            for text in self._texts[fold::_FOLDS]:
                if all(text.embedded):
                    text.update_cosines(projection)
        self._judge = Judge(self._texts)
        self._judge.reconsider()
        self.links = self._judge.links()

    def _surface_suffices(self, shortlist: Shortlist) -> bool:
        """Embed a few texts whole. Between unrelated languages this shows links that the surface missed."""
        sample = shortlist.take_whole_texts(max(_SMALLEST_ROUND, shortlist.taken // 4))
        sampled = {sentence.text for sentence in sample}

        def links_in_sample() -> int:
            return sum(link.text in sampled for link in self.distinct_links(_LIKELY))

        before = links_in_sample()
        self._embed(sample)
        return links_in_sample() - before < max(_FEWEST_MISSED, before / 3)

    def _embed(self, batch: list[Sentence]) -> int:
        """Judge anew with these sentences embedded, and return how many likely links they won or lost."""
        fresh: tuple[list[str], list[str]] = [], []
        for index, side, place in batch:
            self._texts[index].embedded[side].append(place)
            fresh[side].append(self._texts[index].sentences[side][place])
        # Fills the cache in large batches, which one text's few sentences would not make.
        for sentences, language in zip(fresh, self._languages, strict=True):
            for start in range(0, len(sentences), _TEXTS_PER_CALL):
                self._encoder.embed(sentences[start : start + _TEXTS_PER_CALL], language)
        for index in {sentence.text for sentence in batch}:
            self._texts[index].update_cosines(self._projection)
        self._judge.reconsider()
        before, self.links = self.distinct_links(_LIKELY), self._judge.links()
        moved = {link.ends for link in before} ^ {link.ends for link in self.distinct_links(_LIKELY)}
        embedded = set(batch)
        changed = sum(not embedded.isdisjoint(ends) for ends in moved)
        log.info("Embedding %d more sentences changed %d of %d links", len(batch), changed, len(before))
        return changed
