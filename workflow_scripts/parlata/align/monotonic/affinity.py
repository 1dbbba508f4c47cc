"""All that is known of two languages' words: the lexicon, spellings, and the encoder's token vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parlata.align.monotonic.lexical import Stretch, WordModel
from parlata.align.monotonic.side import Array, Side
from parlata.lexicon.lexicon import Lexicon

Taught = Sequence[tuple[Side, Side, Array]]  # Texts, with links between them.
_Link = tuple[Side, Side, int, int, int, int]

# A lexicon explains even the false pairs that it learned. So our sentences are dealt into folds, a few at a
# time, and each fold is judged by a lexicon that learned from the others.
_FOLDS, _IN_A_ROW = 4, 2
_MOST_TAUGHT = 4000  # Links. More would add little but time.
# Two words' odds are the exponential of their vectors' cosine times the first, up to a cosine of the second.
_SHARPNESS, _SAME_MEANING = 27, 0.34
_LEARNED = 2  # The weight of the lexicon's lifts, beside those odds and the spelling's.
_NEAR_MEANING = 0.2
_WELL_KNOWN = (
    0.15  # The share of words with a near meaning in the translation, if the encoder knows them well.
)
_SAMPLE = 200


@dataclass(frozen=True)
class Affinity:
    lexicons: Sequence[Lexicon]  # For each fold, or one for all.
    trust: float = 0.5  # In the token vectors, from 0 to 1.

    @classmethod
    def learned(cls, known: Lexicon, taught: Taught) -> "Affinity":
        links = [(ours, theirs, i, j, a, b) for ours, theirs, rows in taught for i, j, a, b in rows.tolist()]
        links = _evenly(links, _MOST_TAUGHT)
        pairs = [(ours.keys(i, a), theirs.keys(j, b)) for ours, theirs, i, j, a, b in links]
        folds = [set(_folds(np.arange(i, i + a), _FOLDS).tolist()) for _, _, i, _, a, _ in links]
        lexicons = []
        for fold in range(_FOLDS):
            held_out = {tuple(pair[0]) for pair, own in zip(pairs, folds, strict=True) if fold in own}
            lexicons.append(known.learn(pair for pair in pairs if tuple(pair[0]) not in held_out))
        return cls(lexicons, _trust(_evenly(links, _SAMPLE)))

    def model(self, ours: Side, theirs: Side, links: Array) -> WordModel:
        """For links that lie near each other."""
        (top, left), (bottom, right) = links[:, :2].min(axis=0), (links[:, :2] + links[:, 2:]).max(axis=0)
        our_starts, their_starts = ours.starts[top : bottom + 1], theirs.starts[left : right + 1]
        our_words, rows = np.unique(ours.words[our_starts[0] : our_starts[-1]], return_inverse=True)
        their_words, columns = np.unique(
            theirs.words[their_starts[0] : their_starts[-1]], return_inverse=True
        )
        here, there = ours.vocabulary, theirs.vocabulary

        spelling = self.lexicons[0].spelling.scores_of_codes(
            here.letters[our_words], there.letters[their_words]
        )
        affinity = 1 + np.exp(spelling.clip(-9))
        if self.trust and here.meanings.size:
            cosines = here.meanings[our_words] @ there.meanings[their_words].T
            affinity += np.float32(self.trust) * (np.exp(_SHARPNESS * cosines.clip(0, _SAME_MEANING)) - 1)

        # A word has a row for each fold that it is in.
        folds = np.repeat(_folds(ours.positions[top:bottom], len(self.lexicons)), np.diff(our_starts))
        kinds, rows = np.unique(folds * len(our_words) + rows, return_inverse=True)
        folds, words = np.divmod(kinds, len(our_words))
        affinity, their_keys = affinity[words], there.keys[their_words].tolist()
        for fold, lexicon in enumerate(self.lexicons):
            if len(lexicon.pairs):
                our_keys = here.keys[our_words[words[folds == fold]]].tolist()
                affinity[folds == fold] += _LEARNED * lexicon.lifts(our_keys, their_keys)
        return WordModel(
            Stretch(top, rows, our_starts - our_starts[0]),
            Stretch(left, columns, their_starts - their_starts[0]),
            affinity,
        )


def _folds(sentences: Array, count: int) -> Array:
    return sentences // _IN_A_ROW % count


def _evenly(links: list[_Link], most: int) -> list[_Link]:
    return links if len(links) <= most else [links[index * len(links) // most] for index in range(most)]


def _trust(links: Sequence[_Link]) -> float:
    """By how many more words have a near meaning in their translation than in another link's."""
    ours = [
        side.vocabulary.meanings[side.words[side.starts[i] : side.starts[i + a]]]
        for side, _, i, _, a, _ in links
    ]
    theirs = [
        side.vocabulary.meanings[side.words[side.starts[j] : side.starts[j + b]]]
        for _, side, _, j, _, b in links
    ]
    matched = [
        sum(
            ((one @ other.T).max(axis=1) > _NEAR_MEANING).mean()
            for one, other in zip(ours, others, strict=True)
        )
        for others in (theirs, theirs[1:] + theirs[:1])
    ]
    # Ten links of half the trust are added, so that a short text says little.
    return float(np.clip(((matched[0] - matched[1]) / _WELL_KNOWN + 5) / (len(links) + 10), 0, 1))
