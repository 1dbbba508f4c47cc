"""How alike the encoder finds each word of a sentence and each word of another, in their contexts."""

import numpy as np

from parlata.align.encoder import Tokens, Vectors
from parlata.text.unmatched import Span
from parlata.text.words import split_words

MAX_WORDS = 400  # Of a text. Later ones are not compared; encoders stop reading before that.


def word_spans(text: str) -> list[Span]:
    spans, end = [], 0
    for word in split_words(text):
        start = text.index(word, end)
        spans.append((start, end := start + len(word)))
    return spans or [(0, len(text))]


def word_vectors(text: str, tokens: Tokens) -> Vectors:
    """A unit row for each word; zeros for a word that has no token."""
    words = np.array(word_spans(text)[:MAX_WORDS])
    holds = (tokens.spans[:, 0] < words[:, 1:]) & (tokens.spans[:, 1] > words[:, :1])
    # In the last layer every token says much the same as its sentence. What is left is the word's own.
    own = tokens.states - tokens.states.sum(axis=0) / max(len(tokens.states), 1)
    vectors = holds.astype(np.float32) @ own
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6))
