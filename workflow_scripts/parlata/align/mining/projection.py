"""Bring the two languages' sentence vectors together, above all where the encoder does not know ours."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from parlata.align.encoder import Encoder, Vectors
from parlata.align.grams import CharacterGrams
from parlata.align.surface import Translations, is_sentence, sample
from parlata.io.tables import Languages
from parlata.lexicon.lexicon import words_of

_MOST_PAIRS = 1500  # Each is embedded, and the regression's time grows with their cube.
_SENTENCES_FOR_A_MEAN = 100
_IMAGINED = 20  # Sentences with a vector of zero, and pairs that the encoder reads perfectly.
_RIDGE = 0.3


class Projection:
    """Each language's mean vector is subtracted: in an unknown language, it is most of every vector.

    From trusted pairs, a ridge regression learns what our character n-grams say about the partner's vector
    beyond what our own vector says. For a language that the encoder knows, that is next to nothing.
    """

    def __init__(
        self,
        encoder: Encoder,
        languages: Languages,
        sentences: Sequence[Sequence[str]],
        grams: CharacterGrams,
        trusted: Translations,
    ) -> None:
        self._encoder, self._languages, self._grams = encoder, languages, grams
        samples = map(encoder.embed, (sample(side, _SENTENCES_FOR_A_MEAN) for side in sentences), languages)
        self._means = [vectors.sum(axis=0) / (len(vectors) + _IMAGINED) for vectors in samples]
        pairs = sample(list(filter(is_sentence, trusted)), _MOST_PAIRS)
        ours, theirs = (self._centred([pair[side] for pair in pairs], side) for side in (0, 1))
        self._own_weight = float(((ours * theirs).sum() + _IMAGINED) / ((ours * ours).sum() + _IMAGINED))
        self._known = self._spelled([text for text, _ in pairs]).T.tocsr()
        kernel = (self._known.T @ self._known).toarray() + _RIDGE * np.eye(len(pairs), dtype=np.float32)
        self._residuals = np.linalg.solve(kernel, theirs - self._own_weight * ours)

    def cosines(self, ours: Sequence[str], theirs: Sequence[str]) -> Vectors:
        predicted = self._own_weight * self._centred(ours, 0)
        if len(self._residuals):
            predicted += (self._spelled(ours) @ self._known).toarray() @ self._residuals
        return _unit(predicted) @ _unit(self._centred(theirs, 1)).T

    def _centred(self, texts: Sequence[str], side: int) -> Vectors:
        return self._encoder.embed(texts, self._languages[side]) - self._means[side]

    def _spelled(self, texts: Sequence[str]) -> csr_array:
        return self._grams.vectors([words_of(text) for text in texts])


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
