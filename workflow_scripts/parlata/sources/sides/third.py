"""Find the texts that are in neither of a document's two languages."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from parlata.sources.sides.naming import ENOUGH_TO_TELL, LEAST_SHARE, NEAR, Array, Fit
from parlata.text.keys import folded_words
from parlata.text.scripts import main_script

_FAR_DOWN = 10  # A text that this many languages fit better is not in ours.


def in_third_language(texts: Sequence[str], lengths: Array, fitted: list[Fit | None]) -> Array:
    known = [fit for fit in fitted if fit]
    foreign = _in_other_script(texts, lengths, known)
    recognised = [fit for fit in known if lengths[fit.lead > 0].sum() > LEAST_SHARE * lengths.sum()]
    return foreign | _far_from_both(texts, lengths, *recognised) if len(recognised) == 2 else foreign


def _in_other_script(texts: Sequence[str], lengths: Array, known: list[Fit]) -> Array:
    scripts = np.array(list(map(main_script, texts)))
    used = [script for fit in known for script in _by_size(scripts, lengths * (fit.rank < NEAR))[:1]]
    # An unknown language has the rest. If a script of its own holds much of that, it is the language's.
    rest = lengths * (sum(fit.lead > 0 for fit in known) == 0)
    used += sorted(_by_size(scripts, rest, least=0.25 * rest.sum()), key=used.__contains__)[: 2 - len(used)]
    return ~np.isin(scripts, [*used, ""])


def _by_size(scripts: Array, lengths: Array, least: float = 0) -> list[str]:
    sizes: Counter[str] = Counter()
    for script, length in zip(scripts.tolist(), lengths.tolist(), strict=True):
        sizes[script] += length
    return [script for script, size in sizes.most_common() if script and size > least]


def _far_from_both(texts: Sequence[str], lengths: Array, ours: Fit, theirs: Fit) -> Array:
    """The identifier is misled by unusual accents, so the text must also be in words of its own."""
    rank, is_long = np.minimum(ours.rank, theirs.rank), lengths >= ENOUGH_TO_TELL
    words = [[word for word in folded_words(text) if len(word) > 3] for text in texts]

    def words_of(chosen: Array) -> set[str]:
        return {word for index in np.flatnonzero(chosen) for word in words[index]}

    def share_in(vocabulary: set[str]) -> Array:
        return np.array([sum(word in vocabulary for word in own) / max(len(own), 1) for own in words])

    familiar = words_of(is_long & (rank < NEAR))
    strange = (share_in(familiar) < 0.5) & (rank >= NEAR)
    far = strange & is_long & (rank >= _FAR_DOWN) & np.array(list(map(bool, words)))
    # Texts that the identifier is less sure of follow those whose words they have.
    return far | (strange & (share_in(words_of(far) - familiar) >= 0.5))
