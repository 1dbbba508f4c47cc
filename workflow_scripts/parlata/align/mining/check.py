"""Give each link its final score: that it is no match by chance, and that its sides mean the same."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from parlata.align.cache import CachedEncoder
from parlata.align.grams import Matrix
from parlata.align.mining.comparable import Comparable
from parlata.align.mining.judge import Link, one_of_each_template
from parlata.align.mining.meaning import USUAL, Coverage, Meaning, cover
from parlata.align.words import WordMatches
from parlata.io.tables import Languages
from parlata.runtime.progress import progress
from parlata.text.unmatched import cell

log = logging.getLogger(__name__)

PLAUSIBLE = 0.2  # Less likely links are not worth the encoder's time.
_LIKELY = 0.5
_SPARE_SIBLINGS = 7  # Other filters may reject some of the best.
_LINKS_AT_ONCE = 2048


class Checked(NamedTuple):
    link: Link
    unmatched: tuple[str, ...] = ("", "")  # The cells of each side's words with no counterpart.


class Checker:
    def __init__(
        self,
        texts: Sequence[Comparable],
        languages: Languages,
        encoder: CachedEncoder,
        max_per_template: int | None,
    ) -> None:
        """Of the links that share a bot's template, only the best are read: a few more than will be kept."""
        self._texts, self._languages, self._encoder = texts, languages, encoder
        self._siblings = max_per_template + _SPARE_SIBLINGS if max_per_template else inf

    def read(self, links: Sequence[Link]) -> None:
        """Have the encoder read these links now. Their sentences' vectors then come at no further cost."""
        for _ in self._cosines(self._worth_reading(links)):
            pass

    def check(self, links: Sequence[Link], matches: WordMatches) -> list[Checked]:
        coverages = self._coverages(links, matches)
        likely = one_of_each_template((link for link in coverages if link.score >= _LIKELY), self._texts)
        meaning = Meaning.fit([coverages[link] for link in likely])
        log.info("Checked the words of %d links: %s", len(coverages), meaning)
        same = {link: meaning.probability(coverage) for link, coverage in coverages.items()}
        # A link that was not read does no better than the worst that was, of those with its template.
        worst = {self._template(link): same[link] for link in sorted(same, key=lambda link: -same[link])}

        def checked(link: Link) -> Checked:
            if link not in coverages:
                return Checked(link._replace(score=link.score * worst.get(self._template(link), USUAL)))
            cells = (cell(meaning.unmatched(coverages[link], *side)) for side in enumerate(self._pair(link)))
            return Checked(link._replace(score=link.score * same[link]), tuple(cells))

        return list(map(checked, links))

    def _coverages(self, links: Sequence[Link], matches: WordMatches) -> dict[Link, Coverage]:
        read = self._cosines(self._worth_reading(links))
        return {link: cover(self._pair(link), cosines, matches) for link, cosines in read}

    def _worth_reading(self, links: Sequence[Link]) -> list[Link]:
        seen: Counter[int] = Counter()
        worth = []
        plausible = (link for link in links if link.score >= PLAUSIBLE)
        # Rounded, so that the same siblings are still the best when their scores have moved a little.
        for link in sorted(plausible, key=lambda link: -round(link.score, 1)):
            seen[template := self._template(link)] += 1
            if seen[template] <= self._siblings:
                worth.append(link)
        return worth

    def _cosines(self, links: Sequence[Link]) -> Iterator[tuple[Link, Matrix]]:
        starts = range(0, len(links), _LINKS_AT_ONCE)
        for start in progress(starts, "Checking meaning", unit=" links", unit_scale=_LINKS_AT_ONCE):
            chunk = links[start : start + _LINKS_AT_ONCE]
            cosines = self._encoder.word_cosines(list(map(self._pair, chunk)), self._languages)
            yield from zip(chunk, cosines, strict=True)

    def _pair(self, link: Link) -> tuple[str, str]:
        return self._texts[link.text].pair(link.row, link.column)

    def _template(self, link: Link) -> int:
        return int(self._texts[link.text].templates[link.row])
