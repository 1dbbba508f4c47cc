"""The lexicon: all that was learned from pairs, phrases and dictionary entries of two languages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from xxhash import xxh64_intdigest

from parlata.lexicon.counts import Counts, Vocabulary, count_links
from parlata.lexicon.links import WordPair, find_links
from parlata.lexicon.parts import PARTS, VIEWS
from parlata.lexicon.spelling import Array, Spelling
from parlata.text.keys import folded_words

_CELLS_AT_ONCE = 2_000_000  # A pair has a cell for each two words. This bounds memory.
_MOST_CELLS = 200 * 200  # A longer pair teaches little for its cost.
_SURE = 0.22
_COGNATE = (1, 6)  # Spelling scores: from the first two words may be cognates, and from the second they are.
_TRANSLATION = (0.08, 0.4)  # The same for Dice coefficients of links.

# Rows of the three tables that a lexicon keeps. Words and pairs are given by their numbers.
_PAIR = np.dtype([("key", np.uint64), ("guessed", bool)])
_TOKEN = np.dtype([("pair", np.int32), ("side", np.int8), ("word", np.int32)])
_LINK = np.dtype([("pair", np.int32), ("ours", np.int32), ("theirs", np.int32), ("belief", np.float32)])


def words_of(text: str) -> list[str]:
    """A text's words as the lexicon knows them: without case or accents, in any script."""
    return folded_words(text) or [text]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """It keeps each pair's word links, so that any pair's lesson can be left out. It never changes."""

    vocabularies: tuple[Vocabulary, Vocabulary] = field(default_factory=lambda: (Vocabulary(), Vocabulary()))
    spelling: Spelling = field(default_factory=Spelling.by_sound)
    pairs: Array = field(default_factory=lambda: np.zeros(0, _PAIR))
    tokens: Array = field(default_factory=lambda: np.zeros(0, _TOKEN))
    links: Array = field(default_factory=lambda: np.zeros(0, _LINK))

    def learn(self, pairs: Iterable[WordPair], guessed: bool = False) -> "Lexicon":
        """With what these pairs of `words_of` teach too. A pair teaches once, however often it is given.

        Pairs are `guessed` if the caller found them itself, and will judge them again by `strengths`.
        """
        known = set(self.pairs["key"].tolist())
        new = {_key(pair): pair for pair in pairs if 0 < _cells(pair) <= _MOST_CELLS}
        lexicon = self
        for batch in _batches([pair for key, pair in new.items() if key not in known]):
            lexicon = lexicon._with(batch, guessed)[0]
        return lexicon

    def link_words(self, pairs: Sequence[WordPair]) -> list[list[tuple[int, int]]]:
        """For each pair, the places of the words that translate each other. The pairs teach each other."""
        found: list[list[tuple[int, int]]] = [[] for _ in pairs]
        lexicon, waiting = self, iter(links for links, pair in zip(found, pairs, strict=True) if _cells(pair))
        for batch in _batches([pair for pair in pairs if _cells(pair)]):
            lexicon, places = lexicon._with(batch, guessed=False)
            lists = [next(waiting) for _ in batch]
            for pair, row, column in places.tolist():
                lists[pair].append((row, column))
        return found

    def without(self, pairs: Iterable[WordPair]) -> "Lexicon":
        """With these pairs' words and links forgotten."""
        kept = ~np.isin(self.pairs["key"], np.array(list(map(_key, pairs)), np.uint64))
        tables = [table[kept[table["pair"]]] for table in (self.tokens, self.links)]
        for table in tables:
            table["pair"] = (np.cumsum(kept) - 1)[table["pair"]]
        return replace(self, pairs=self.pairs[kept], tokens=tables[0], links=tables[1])

    def strengths(self, ours: Sequence[str], theirs: Sequence[str]) -> Array:
        """From 0 to 1, how surely each of our words (rows) translates each of theirs, or is its cognate."""
        strengths = _share(self.spelling.scores(ours, theirs), *_COGNATE)
        rows, columns, learned = self._look_up(self._strengths, ours, theirs)
        np.maximum.at(strengths, (rows, columns), learned)
        return strengths

    def learned(self, ours: Sequence[str], theirs: Sequence[str]) -> Any:
        """A sparse matrix, for long lists: the strengths of two words' parts, added up, without cognates."""
        rows, columns, strengths = self._look_up(self._strengths, ours, theirs)
        return sparse.csr_array((strengths, (rows, columns)), (len(ours), len(theirs)))

    def lifts(self, ours: Sequence[str], theirs: Sequence[str]) -> Array:
        """How many times oftener than by chance each of our words (rows) was linked to each of theirs.

        This is evidence only about pairs that were not learned: even false pairs explain themselves.
        """
        rows, columns, lifts = self._look_up(self._lifts, ours, theirs)
        return sparse.coo_array((lifts, (rows, columns)), (len(ours), len(theirs))).toarray()

    def translations(self) -> Iterator[tuple[str, str, float]]:
        """Our word, their word, and the expected number of their links, where that is worth telling."""
        ours, theirs = (list(vocabulary.numbers) for vocabulary in self.vocabularies)
        cells = self.links["belief"], (self.links["ours"], self.links["theirs"])
        met = sparse.csr_array(cells, (len(ours), len(theirs))).tocoo()
        for cell in np.flatnonzero(met.data > _SURE):
            yield ours[met.row[cell]], theirs[met.col[cell]], float(met.data[cell])

    def write(self, path: Path) -> None:
        ours, theirs = (
            np.frombuffer("\n".join(["", *x.numbers]).encode(), np.uint8) for x in self.vocabularies
        )
        tables = {"pairs": self.pairs, "tokens": self.tokens, "links": self.links}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, ours=ours, theirs=theirs, odds=self.spelling.odds, **tables)

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as stored:
            ours, theirs = (
                Vocabulary(stored[x].tobytes().decode().split("\n")[1:]) for x in ("ours", "theirs")
            )
            return cls(
                (ours, theirs), Spelling(stored["odds"]), stored["pairs"], stored["tokens"], stored["links"]
            )

    @cached_property
    def counts(self) -> Counts:
        ours, theirs = (
            np.bincount(x.parts[self.tokens["word"][self.tokens["side"] == side]].ravel(), minlength=x.size)
            for side, x in enumerate(self.vocabularies)
        )
        return Counts(self._met(self.links), (ours, theirs), len(self.tokens) / 2)

    def _met(self, links: Array) -> Any:
        ours, theirs = self.vocabularies
        ends = ours.parts[links["ours"]], theirs.parts[links["theirs"]]
        return count_links(*ends, links["belief"], (ours.size, theirs.size))

    def _look_up(self, table: Any, ours: Sequence[str], theirs: Sequence[str]) -> tuple[Array, Array, Array]:
        """The entries of a table of parts by parts for these words: rows, columns and values."""
        our_parts, their_parts = map(Vocabulary.parts_of, self.vocabularies, (ours, theirs))
        cells = table[our_parts.ravel()][:, their_parts.ravel()].tocoo()
        return cells.row // PARTS, cells.col // PARTS, cells.data

    @cached_property
    def _lifts(self) -> Any:
        (ours, theirs), met = self.counts.seen, self.counts.met.tocoo()
        lifts = met.data * (self.counts.tokens / len(VIEWS)) / (ours[met.row] * theirs[met.col])
        return sparse.csr_array((lifts.astype(np.float32), (met.row, met.col)), met.shape)

    @cached_property
    def _strengths(self) -> Any:
        # One guessed meeting is discounted, or a guess would vouch for itself.
        guessed = self._met(self.links[self.pairs["guessed"][self.links["pair"]]]).minimum(1)
        met = (self.counts.met - guessed).tocoo()
        dice = 2 * met.data / (self.counts.seen[0][met.row] + self.counts.seen[1][met.col] + 1)
        kept = dice > _TRANSLATION[0]
        return sparse.csr_array(
            (_share(dice[kept], *_TRANSLATION), (met.row[kept], met.col[kept])), met.shape
        )

    def _with(self, pairs: Sequence[WordPair], guessed: bool) -> tuple["Lexicon", Array]:
        """The larger lexicon, and the pairs' sure links as rows of (pair, our place, their place)."""
        words = [[word for pair in pairs for word in pair[side]] for side in (0, 1)]
        ours, theirs = (
            Vocabulary([*old.numbers, *new]) for old, new in zip(self.vocabularies, words, strict=True)
        )
        grown = replace(self, vocabularies=(ours, theirs))
        found = find_links(pairs, grown.vocabularies, grown.counts, self.spelling)

        tokens = [np.zeros(len(side), _TOKEN) for side in words]
        for side, (table, vocabulary) in enumerate(zip(tokens, grown.vocabularies, strict=True)):
            table["pair"] = np.repeat(np.arange(len(pairs)), [len(pair[side]) for pair in pairs]) + len(
                self.pairs
            )
            table["side"], table["word"] = side, [vocabulary.numbers[word] for word in words[side]]
        links = np.zeros(len(found.beliefs), _LINK)
        links["pair"], links["belief"] = tokens[0]["pair"][found.our_tokens], found.beliefs
        links["ours"], links["theirs"] = (
            tokens[0]["word"][found.our_tokens],
            tokens[1]["word"][found.their_tokens],
        )

        sure = found.beliefs > _SURE
        alike = np.column_stack(found[:2])[sure & (found.spellings > 0)].tolist()
        lexicon = Lexicon(
            grown.vocabularies,
            self.spelling.learn({(words[0][row], words[1][column]) for row, column in alike}),
            np.concatenate([self.pairs, np.array([(_key(pair), guessed) for pair in pairs], _PAIR)]),
            np.concatenate([self.tokens, *tokens]),
            np.concatenate([self.links, links]),
        )
        owners = links["pair"][sure]
        places = (
            ends[sure] - np.searchsorted(x["pair"], owners) for ends, x in zip(found, tokens, strict=False)
        )
        return lexicon, np.column_stack([owners - len(self.pairs), *places])


def _key(pair: WordPair) -> int:
    return xxh64_intdigest("\t".join(" ".join(words) for words in pair).encode())


def _cells(pair: WordPair) -> int:
    return len(pair[0]) * len(pair[1])


def _batches(pairs: Sequence[WordPair]) -> Iterator[Sequence[WordPair]]:
    """Batches of about equal size, each of which is learned on top of those before."""
    ends = np.cumsum([_cells(pair) for pair in pairs])
    count = -(-int(ends[-1]) // _CELLS_AT_ONCE) if pairs else 0
    start = 0
    for batch in range(1, count + 1):
        end = int(np.searchsorted(ends, ends[-1] * batch / count, "right"))
        if end > start:
            yield pairs[start:end]
        start = end


def _share(values: Array, low: float, high: float) -> Array:
    return ((values - low) / (high - low)).clip(0, 1).astype(np.float32)
