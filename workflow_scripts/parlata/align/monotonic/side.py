"""One language's sentences, as the arrays that the aligner works on."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse
from xxhash import xxh32_intdigest

from parlata.align.encoder import Vectors
from parlata.align.monotonic.word_vectors import unit
from parlata.sources.bitext import Sentence
from parlata.text.keys import folded
from parlata.text.sentences import ends_sentence

Array = NDArray[Any]
# Scripts that put no space between words are taken a character at a time.
_WORD = regex.compile(r"\d+|[\p{Han}\p{Thai}\p{Khmer}]|[\p{L}\p{M}]+|[?!(:%\"]")
_QUOTES = str.maketrans("«»“”„", '"""""')
_ENDING = regex.compile(r"(?r)([^\s\"'’»”)\]])[\s\"'’»”)\]]*$")
_SPELLING_FEATURES = 1 << 20


class Side:
    """`words[starts[i] : starts[i + 1]]` are sentence i's words, as rows of `meanings` and `spellings`."""

    def __init__(self, sentences: Sequence[Sentence], embed_words: Callable[[list[str]], Vectors]) -> None:
        self.texts = [sentence.text for sentence in sentences]
        rows: dict[str, int] = {}
        # A sentence of bare punctuation counts as one word.
        split = [_WORD.findall(text.translate(_QUOTES)) or [text] for text in self.texts]
        self.words = np.array([rows.setdefault(word, len(rows)) for words in split for word in words])
        self.starts = _running_total([len(words) for words in split])
        meanings = embed_words(list(rows))
        # What all of a language's words share says nothing about any one of them.
        self.meanings = unit(meanings - meanings.mean(axis=0) * min(1, len(rows) / 500))
        self.spellings = _spellings(list(rows))
        self.letters = _running_total([len(text) for text in self.texts])
        self.endings = np.array([_ending(text) for text in self.texts])
        # Marks on the joint before each sentence. After a colon or a line of verse, the sense runs on.
        self.opens_paragraph = np.array([sentence.opens_paragraph for sentence in sentences])
        self.in_sentence = np.array([False] + [not ends_sentence(text) for text in self.texts])
        runs_on = np.array([sentence.verse or sentence.text[0].islower() for sentence in sentences])
        self.enjambed = runs_on & np.r_[False, np.isin(self.endings[:-1], (0, ord(",")))]
        self.in_brackets = np.array([False] + [text.rfind("(") > text.rfind(")") for text in self.texts])

    def __len__(self) -> int:
        return len(self.texts)

    def joined(self, start: int, count: int) -> str:
        return " ".join(self.texts[start : start + count])

    def word_counts(self) -> Any:
        """A sparse matrix of sentences by vocabulary."""
        shape = (len(self), len(self.meanings))
        counts = sparse.csr_array(
            (np.ones(len(self.words), np.float32), self.words, self.starts), shape, copy=True
        )
        counts.sum_duplicates()
        return counts


def _running_total(values: list[int]) -> Array:
    return np.concatenate([[0], np.cumsum(values)])


def _ending(text: str) -> int:
    last = _ENDING.search(text)
    return ord(last[1]) if last and not last[1].isalnum() else 0


def _spellings(words: list[str]) -> Any:
    """Unit vectors of each word's letter pairs and triples: cognates and names are close."""
    columns, starts = [], [0]
    for word in words:
        key = f"<{folded(word) or word}>"
        grams = {key} if word.isdigit() else {key[i : i + n] for n in (2, 3) for i in range(len(key) - n + 1)}
        columns += [xxh32_intdigest(gram.encode()) % _SPELLING_FEATURES for gram in grams]
        starts.append(len(columns))
    sizes = np.diff(starts)
    values = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    return sparse.csr_array((values, columns, starts), (len(words), _SPELLING_FEATURES))
