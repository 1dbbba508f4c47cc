"""What the encoder says of links, weighed by how well it is seen to know the two languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from parlata.align.encoder import Vectors
from parlata.align.monotonic.band import stretches
from parlata.align.monotonic.candidates import Candidates, read_closely
from parlata.align.monotonic.features import Evidence
from parlata.align.monotonic.lexical import Stretch, WordModel
from parlata.align.monotonic.side import Array, Side, running_total
from parlata.align.monotonic.states import StateCache
from parlata.align.monotonic.weights import Weights
from parlata.align.monotonic.word_vectors import unit
from parlata.align.scale import Scale
from parlata.io.files import short_digest
from parlata.io.tables import Languages

# The encoder is asked about the sentences of links whose probability is further than the first from 0 and 1.
# It then judges all their links that are likelier than the second.
_DOUBT, _POSSIBLE = 0.02, 1e-6
_MOST_DOUBTED = 0.6
_PROBES = 20  # Pairs on which the encoder is examined.
_SHARPNESS = 16  # Two tokens' odds are the exponential of their states' cosine times this.


@dataclass(frozen=True)
class PairEncoder:
    """The encoder, set to two languages."""

    cache: StateCache
    languages: Languages
    scale: Scale  # Its cosines between languages that it knows well.

    def embed_whole(self, sides: Sequence[Side]) -> None:
        for side, language in zip(sides, self.languages, strict=True):
            self.cache.fill(side.texts, language)
            side.vectors = self.cache.encoder.embed(side.texts, language)


@dataclass(frozen=True)
class ExaminedEncoder(PairEncoder):
    """The same, with what its cosines are like on these texts."""

    seen: Scale
    centres: tuple[Vectors, Vectors]  # Each language's mean token state.

    @classmethod
    def examined(cls, encoder: PairEncoder, pairs: Sequence[tuple[str, str]]) -> "ExaminedEncoder":
        """`pairs` are likely translations. Much the same ones are taken when a few of them change."""
        cache, languages, scale = encoder.cache, encoder.languages, encoder.scale
        probes = sorted(set(pairs), key=lambda pair: short_digest(*pair))[:_PROBES]
        sides = [cache.encode([pair[side] for pair in probes], code) for side, code in enumerate(languages)]
        cosines = np.array([[one.vector @ other.vector for other in sides[1]] for one in sides[0]])
        same = np.eye(len(probes), dtype=bool)
        # A poorly known language has high cosines too, where there are many names. So the low ones count.
        translated = np.percentile([*cosines[same], scale.translated], 25)
        seen = Scale(float(np.mean([*cosines[~same], scale.unrelated])), float(translated))
        ours, theirs = (
            np.sum([x.states.mean(axis=0) for x in side if x.states.size], axis=0)
            / np.float32(len(probes) + 3)
            for side in sides
        )
        return cls(cache, languages, scale, seen, (ours, theirs))

    @property
    def trust(self) -> float:
        """From 0, if it tells translations from other sentences no better than chance, to 1."""
        return float(np.clip(self.seen.spread / self.scale.spread, 0, 1))

    def excess(self, threshold: float | None) -> float:
        """What a link's `cosine` gains when the encoder speaks for all above this one."""
        return 0 if threshold is None else (self.seen.cosine_at(0.5) - threshold) / self.scale.spread

    def note_vectors(self, found: Candidates) -> None:
        """For every link, if the encoder has seen every sentence."""
        ours, theirs, _ = found.texts
        if ours.vectors is not None and theirs.vectors is not None:
            for rows in stretches(found.links):
                found.note(rows, self._of_vectors(ours.vectors, theirs.vectors, found.links[rows]))

    def asked(self, documents: Sequence[Candidates], weights: Weights) -> list[Candidates]:
        """With its evidence wherever they leave doubt. Each sentence there is embedded once."""
        doubted = list(map(_doubted, documents))
        for side, language in enumerate(self.languages):
            sides = [
                (x.texts[:2][side].texts, marks[side]) for x, marks in zip(documents, doubted, strict=True)
            ]
            self.cache.fill([text for texts, marks in sides for text in compress(texts, marks)], language)
        judged = []
        for earlier, (ours, theirs) in zip(documents, doubted, strict=True):
            (i, j, a, b), likely = earlier.links.T, earlier.probabilities
            ours, theirs = running_total(ours), running_total(theirs)
            asked = (ours[i + a] - ours[i] == a) & (theirs[j + b] - theirs[j] == b) & (likely > _POSSIBLE)
            kept = asked | (likely >= 1 - _DOUBT)
            found = earlier.only(kept, weights)
            found.settled = np.where(asked, 0, likely)[kept]
            rows = np.flatnonzero(asked[kept])
            for part in stretches(found.links[rows]):
                own = rows[part]
                found.note(own, self._of_states(*found.texts[:2], found.links[own], likely[kept][own]))
            judged.append(found)
        return judged

    def _of_vectors(self, ours: Vectors, theirs: Vectors, links: Array) -> Evidence:
        """A span's vector is the sum of its sentences'."""
        i, j, a, b = links.T
        cosines = np.einsum("ij,ij->i", _summed(ours, i, a), _summed(theirs, j, b))
        excess = (cosines - self.seen.cosine_at(0.5)) / self.scale.spread
        return {"cosine": excess, "trust": np.full(len(links), self.trust)}

    def _of_states(self, ours: Side, theirs: Side, links: Array, likely: Array) -> Evidence:
        links = links.copy()
        encoded = []
        for side, texts in enumerate((ours.texts, theirs.texts)):
            sentences = _sentences(links, side)
            encoded.append(self.cache.encode([texts[index] for index in sentences], self.languages[side]))
            links[:, side] = np.searchsorted(sentences, links[:, side])
        our_vectors, their_vectors = (np.array([x.vector for x in side]) for side in encoded)
        evidence = self._of_vectors(our_vectors, their_vectors, links) | {"asked": np.ones(len(links))}
        if not all(any(x.states.size for x in side) for side in encoded):
            return evidence

        states, spans = [], []
        for found, centre in zip(encoded, self.centres, strict=True):
            # A sentence of nothing but characters that the encoder drops has one token that means nothing.
            rows = [
                x.states - centre if x.states.size else np.zeros((1, centre.size), np.float32) for x in found
            ]
            states.append(unit(np.vstack(rows)))
            spans.append(Stretch(0, np.arange(len(states[-1])), running_total(list(map(len, rows)))))
        model = WordModel(spans[0], spans[1], 1 + np.exp(_SHARPNESS * states[0] @ states[1].T))
        context = read_closely(model, links, likely)
        ends = links[:, :2] + links[:, 2:]
        context["tokens"] = np.add(
            *(x.starts[ends[:, side]] - x.starts[links[:, side]] for side, x in enumerate(spans))
        )
        return evidence | {f"context_{name}": values for name, values in context.items()}


def _doubted(found: Candidates) -> list[Array]:
    """For each side, which sentences the encoder should see."""
    doubtful = found.links[abs(found.probabilities - 0.5) < 0.5 - _DOUBT]
    likely = found.links[found.probabilities > _DOUBT]
    # Where the words leave most links in doubt, the others are not as sure as they seem.
    if len(_sentences(doubtful, 0)) > _MOST_DOUBTED * len(_sentences(likely, 0)):
        doubtful = found.links[found.probabilities > _DOUBT / 10]
    return [np.isin(np.arange(len(found.texts[:2][side])), _sentences(doubtful, side)) for side in (0, 1)]


def _sentences(links: Array, side: int) -> Array:
    spans = np.unique(links[:, side::2], axis=0).tolist()
    return np.unique([index for start, count in spans for index in range(start, start + count)]).astype(int)


def _summed(vectors: Vectors, starts: Array, counts: Array) -> Vectors:
    spans, which = np.unique(np.column_stack([starts, counts]), axis=0, return_inverse=True)
    return unit(np.array([vectors[start : start + count].sum(axis=0) for start, count in spans]))[which]
