"""What is known of a source's links, from a table of right pairs and from reviewers' verdicts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from rapidfuzz.distance import Indel

from parlata.align.link import Link
from parlata.config.texts import Layout
from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.people.review.verdicts import REJECTED, Verdict
from parlata.sources.bitext import Bitext
from parlata.sources.parallel import read_entries
from parlata.text.keys import folded

Key = tuple[str, str]  # A pair's two texts, folded.
Part = tuple[int, int]  # A section, and a stretch of the document.
PART = 100  # Sentences.
_PREFIX = 12  # Letters by which gold texts are looked up.
_RESPELLED = 0.85  # A fix that keeps this share of the letters mends the text, and not the link.


def _key(texts: Iterable[str]) -> Key:
    ours, theirs = map(folded, texts)
    return ours, theirs


class Gold:
    def __init__(self, table: Path | None, verdicts: list[Verdict], languages: Languages) -> None:
        entries = read_entries([table], [], languages, Layout(), Notes()) if table else ()
        self._listed = {key for entry in entries if all(key := _key(side[0] for side in entry.versions))}
        self.wrong: set[Key] = set()
        vouched: set[Key] = set()
        for verdict in verdicts:
            judged, wanted = _key(verdict.judged), _key(verdict.wanted)
            if verdict.verdict == REJECTED:
                self.wrong.add(judged)
            elif min(map(Indel.normalized_similarity, judged, wanted)) >= _RESPELLED:
                vouched.add(judged)
            else:
                self.wrong.add(judged)
                vouched.add(wanted)
        self.right = (self._listed | vouched) - self.wrong
        self.located: set[Key] = set()

    def judge(self, bitext: Bitext) -> "Judge | None":
        """For a document that has pairs which no earlier one had."""
        # A translation that a reviewer wrote is one that no aligner could find.
        theirs = "".join(folded(sentence.text) for sentence in bitext.sides[1])
        places = {
            key: index
            for key, index in _locate((self.right | self.wrong) - self.located, bitext)
            if key in self._listed or key[1] in theirs
        }
        self.located |= places.keys()
        return Judge(bitext, places, self.right, self._listed) if places else None


def _locate(keys: set[Key], bitext: Bitext) -> Iterator[tuple[Key, int]]:
    """Each pair whose first text starts with one of our sentences, and that sentence's number."""
    by_opening = defaultdict(list)
    for key in keys:
        by_opening[key[0][:_PREFIX]].append(key)
    sentences = [folded(sentence.text) for sentence in bitext.sides[0]]
    text, start = "".join(sentences), 0
    for index, sentence in enumerate(sentences):
        for length in range(min(len(sentence), _PREFIX), _PREFIX + 1):
            for key in by_opening.get(text[start : start + length], ()):
                if text.startswith(key[0], start):
                    yield key, index
        start += len(sentence)


class Judge:
    """Gold is seldom complete, so only some links are judged: those between a part's first listed
    pair and its last, those that start where a right pair does, and those known to be wrong."""

    def __init__(self, bitext: Bitext, places: dict[Key, int], right: set[Key], listed: set[Key]) -> None:
        self._texts = [[folded(sentence.text) for sentence in side] for side in bitext.sides]
        self._parts = [(sentence.section, index // PART) for index, sentence in enumerate(bitext.sides[0])]
        self._right, self._wrong = places.keys() & right, places.keys() - right
        self._covered = {places[key] for key in self._right}
        for _, run in groupby(sorted(places[key] for key in places.keys() & listed), self._parts.__getitem__):
            indexes = list(run)
            self._covered.update(range(indexes[0], indexes[-1] + 1))
        self._gold_in_part: Counter[Part] = Counter()
        for key in sorted(places, key=places.__getitem__):
            self._gold_in_part[self._parts[places[key]]] += key in right

    def outcomes(self, links: list[Link]) -> Iterator[tuple[Part, tuple[int, int, int]]]:
        """For each part: right, found and gold pairs."""
        found: dict[Part, set[Key]] = defaultdict(set)
        for ours, theirs, _ in links:
            key = "".join(self._texts[0][i] for i in ours), "".join(self._texts[1][j] for j in theirs)
            if ours.start in self._covered or key in self._wrong:
                found[self._parts[ours.start]].add(key)
        seen: set[Key] = set()
        for part, gold in self._gold_in_part.items():
            new = found[part] - seen
            seen |= new
            yield part, (len(new & self._right), len(new), gold)
