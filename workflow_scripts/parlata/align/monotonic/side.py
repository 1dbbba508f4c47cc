"""One language's sentences, as the arrays that the aligner works on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray
from scipy import sparse

from parlata.align.encoder import Vectors
from parlata.align.monotonic.word_vectors import unit
from parlata.lexicon.spelling import letter_codes
from parlata.sources.bitext import Sentence, is_printed
from parlata.text.keys import folded
from parlata.text.sentences import ends_sentence
from parlata.text.words import split_tokens

Array = NDArray[Any]
ENDINGS = (
    "",
    ".",
    "?",
    "!",
    ":",
    ";",
    ",",
    '"',
)  # The first is for none. Any other stop counts as a full one.
_WORD = regex.compile(r"\d+|[\p{L}\p{M}]+|[?!(:%\"]")
_NUMBER = regex.compile("[0-9]{1,9}")
_PLAIN_MARKS = str.maketrans("«»“”„「」『』？؟！（：％", '"""""""""??!(:%')
_ENDING = regex.compile(r"(?r)([^\s\"'’”»」』)\]])([\s\"'’”»」』)\]]*)$")
_SEEN_TOGETHER = 3  # A table's row, or a turn, pins so many times as firmly as a printed number.


class Words:
    """The words of all of one language's texts, as written. Each has a row in every array."""

    def __init__(self, texts: Iterable[str], embed_words: Callable[[list[str]], Vectors]) -> None:
        rows: dict[str, int] = {}
        self.of_text = {text: [rows.setdefault(word, len(rows)) for word in _split(text)] for text in texts}
        self.keys = np.array([folded(word) or word for word in rows], object)  # As the lexicon knows them.
        self.letters = letter_codes(self.keys.tolist())
        meanings = embed_words(list(rows))
        # What all of a language's words share says nothing about any one of them.
        self.meanings = unit(meanings - meanings.sum(axis=0) / max(len(rows), 500))


class Side:
    """`words[starts[i] : starts[i + 1]]` are sentence i's words, as rows of the `vocabulary`."""

    def __init__(self, sentences: Sequence[Sentence], vocabulary: Words) -> None:
        self.sentences, self.vocabulary = sentences, vocabulary
        self.texts = [sentence.text for sentence in sentences]
        split = [vocabulary.of_text[text] for text in self.texts]
        self.words = np.array([word for words in split for word in words])
        self.starts = running_total([len(words) for words in split])
        self.letters = running_total([len(text) for text in self.texts])
        self.endings = np.array([_ending(text) for text in self.texts])
        self.times = np.array([sentence.times or (np.nan, np.nan) for sentence in sentences])
        # The page or line on which each starts.
        self.places = np.array([int(x[0]) if (x := _NUMBER.search(s.first)) else np.nan for s in sentences])
        self.positions: Array = np.arange(len(sentences))  # In the whole text, if these are only some of it.
        self.vectors: Vectors | None = None  # The encoder's, if it has seen every sentence.

        # Marks on the joint before each sentence, and on the end. After a line of verse, the sense runs on.
        self.opens_paragraph = np.array([False, *(x.opens_paragraph for x in sentences[1:]), False])
        self.in_sentence = np.array([False, *(not ends_sentence(text) for text in self.texts)])
        self.before_small = np.array([*(text[0].islower() for text in self.texts), False])
        runs_on = self.before_small | [*(sentence.verse for sentence in sentences), False]
        self.enjambed = runs_on & np.r_[False, np.isin(self.endings, (0, ENDINGS.index(",")))]
        self.in_brackets = np.array([False, *(text.rfind("(") > text.rfind(")") for text in self.texts)])
        # The verse or paragraph number that starts there, without its chapter, which one side may lack.
        numbers = ["", *(sentence.number for sentence in sentences)]
        self.opens_number = [
            anyascii(number).rpartition(":")[2].partition("-")[0] if number != before else ""
            for before, number in pairwise(numbers)
        ]
        self.firmness = 1 if all(map(is_printed, numbers)) else _SEEN_TOGETHER

    def __len__(self) -> int:
        return len(self.texts)

    def some(self, places: Sequence[int], sentences: Sequence[Sentence] | None = None) -> "Side":
        """Those at these places. `sentences` may give their texts other numbers and pages."""
        side = Side(sentences or [self.sentences[index] for index in places], self.vocabulary)
        side.positions = self.positions[places]
        side.vectors = None if self.vectors is None else self.vectors[places]
        return side

    def keys(self, start: int, count: int) -> list[str]:
        """The words of these sentences, for the lexicon."""
        return self.vocabulary.keys[self.words[self.starts[start] : self.starts[start + count]]].tolist()

    def rare_words(self) -> tuple[Array, Any]:
        """Its distinct words, and a sparse matrix of sentences by them in which the rare ones count most."""
        distinct, columns = np.unique(self.words, return_inverse=True)
        holds = sparse.csr_array((np.ones(len(columns), np.float32), columns, self.starts), copy=True)
        holds.sum_duplicates()
        holds = holds.sign()
        return distinct, holds.multiply(
            np.log((len(self) + 1) / holds.sum(axis=0)).astype(np.float32)
        ).tocsr()


def has_places(ours: Side, theirs: Side) -> bool:
    """Whether their pages or lines can tell anything: those of a file with a sentence a line do not."""
    counts = [len(np.unique(side.places)) for side in (ours, theirs)]
    return min(counts) > 1 and sum(counts) < 0.9 * (len(ours) + len(theirs))


def running_total(values: Sequence[int] | Array) -> Array:
    return np.concatenate([[0], np.cumsum(values)])


def _split(text: str) -> list[str]:
    """A sentence of bare punctuation counts as one word."""
    return _WORD.findall(" ".join(split_tokens(text)).translate(_PLAIN_MARKS)) or [text]


def _ending(text: str) -> int:
    last = _ENDING.search(text)
    if not last or regex.match(r"[\p{L}\p{M}\p{N}]", last[1]):
        return 0
    mark = anyascii(last[1])[-1:]
    if mark == "." and last[2].strip(" )]"):
        return ENDINGS.index('"')
    return ENDINGS.index(mark) if mark in ENDINGS[1:] else int(ends_sentence(text))
