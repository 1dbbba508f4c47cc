"""Give each text of a document to one of its two languages, by script, spelling, type and place."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from parlata.sources.sides.naming import Array, Fit, fits, labels
from parlata.sources.sides.spelling import Spellings
from parlata.text.keys import folded_words
from parlata.text.scripts import main_script

_ROUNDS = 4
_LEAST_CONTRAST = 0.09  # Log odds a gram. Two subjects in one language differ by less.
_LEAST_SHARE = 0.03  # Of the letters, for a script or a spelling to be a language of the document.
_FAR_DOWN = 10  # A text that this many languages fit better is not in ours,
_ENOUGH_TO_TELL = 30  # if it has this many characters.
_MOST_FOR_PLACE = 3.0  # Log odds. A place settles a short text, and never overrules a long one.


def sides(
    texts: Sequence[str],
    languages: Sequence[str],
    *places: Sequence[Hashable],
    joints: Sequence[Hashable] | None = None,
    first: str | None = None,
) -> list[int | None]:
    """For each text 0 or 1, or None for a third language.

    Each of `places` gives every text something that may keep to one language, such as its column or its
    font. `joints` gives the kind of break before each text; how often the language changes there is learned.
    `first` is the language that the document opens with, where that is known.
    """
    if not texts:
        return []
    lengths = np.array(list(map(len, texts)))
    fitted = fits(texts, labels(languages))
    kept = np.flatnonzero(~_in_third_language(texts, lengths, fitted))
    fitted = [fit and Fit(fit.lead[kept], fit.rank[kept]) for fit in fitted]
    spellings = Spellings([texts[index] for index in kept.tolist()])
    second = _first_division(spellings, fitted)
    numbered = [_numbered(values)[kept] for values in (joints or [0] * len(texts), *places)]
    for _ in range(_ROUNDS if 0 < second.sum() < len(second) else 0):
        odds = spellings.log_odds(second) + sum(_place_odds(place, second) for place in numbered[1:])
        second = _likeliest(odds + _identified_odds(fitted), _change_costs(numbered[0], second))
    if first or not all(fitted):
        second ^= _is_swapped(second, lengths[kept], fitted, opens_second=first and first == languages[1])
    found = dict(zip(kept.tolist(), second.astype(int).tolist(), strict=True))
    return list(map(found.get, range(len(texts))))


def guess_warning(name: str, languages: Sequence[str], opening: str) -> list[str]:
    """A warning, if nothing but their order names the languages. `opening` is the first one's first text."""
    if any(labels(languages)):
        return []
    return [
        f"{name}: neither {languages[0]} nor {languages[1]} can be recognised, so the language printed first "
        f'("{opening[:50]}") was taken for {languages[0]}. Confirm or correct that with the source\'s key '
        "first_language."
    ]


def _in_third_language(texts: Sequence[str], lengths: Array, fitted: list[Fit | None]) -> Array:
    """Texts in a script that neither language uses, or far from both and in words of their own."""
    scripts = np.array([main_script(text) or "" for text in texts])
    used = [next(iter(_by_size(scripts, lengths * (fit.rank < 3))), "") for fit in fitted if fit]
    rest = lengths * ~np.any([fit.lead > 0 for fit in fitted if fit] or [lengths < 0], axis=0)
    # An unknown language has the rest. If a script of its own holds much of that, it is the language's.
    by_size = _by_size(scripts, rest, least=0.25 * rest.sum())
    used += sorted(by_size, key=used.__contains__)[: 2 - len(used)]
    foreign = ~np.isin(scripts, [*used, ""])
    # The identifier may know a language by name, and not in this document's spelling.
    recognised = [fit for fit in fitted if fit and lengths[fit.lead > 0].sum() > _LEAST_SHARE * lengths.sum()]
    if len(recognised) == 2:
        far = (np.minimum(*(fit.rank for fit in recognised)) >= _FAR_DOWN) & (lengths >= _ENOUGH_TO_TELL)
        words = [[word for word in folded_words(text) if len(word) > 3] for text in texts]
        ours = {
            word for index in np.flatnonzero(~far & (lengths >= _ENOUGH_TO_TELL)) for word in words[index]
        }
        for index in np.flatnonzero(far):
            foreign[index] |= 2 * sum(word in ours for word in words[index]) < len(words[index])
    return foreign


def _by_size(scripts: Array, lengths: Array, least: float = 0) -> list[str]:
    sizes: Counter[str] = Counter()
    for script, length in zip(scripts.tolist(), lengths.tolist(), strict=True):
        sizes[script] += length
    return [script for script, size in sizes.most_common() if script and size > least]


def _first_division(spellings: Spellings, fitted: list[Fit | None]) -> Array:
    """The identifier's, if it knows both. Else the sharpest division by spelling, if any is sharp."""
    if all(fitted):
        return _identified_odds(fitted) > 0
    guesses = [*(fit.lead > 0 for fit in fitted if fit), *spellings.contrasts()]
    best, sharpest = np.zeros(len(spellings.sizes), bool), 0.0
    for second in guesses:
        for _ in range(_ROUNDS):
            odds = spellings.log_odds(second)
            second = odds > 0
        sizes = np.array([spellings.sizes[~second].sum(), spellings.sizes[second].sum()])
        if sizes.min() > _LEAST_SHARE * sizes.sum():
            gains = np.array([-odds[~second].sum(), odds[second].sum()])
            # Weighted so that a small odd corner, such as a bibliography, does not win over half the book.
            if (gains / sizes).mean() > _LEAST_CONTRAST and (sharpness := gains.prod()) > sharpest:
                best, sharpest = second, sharpness
    return best


def _identified_odds(fitted: list[Fit | None]) -> Array:
    """It counts overlapping byte sequences, and so is surer than it should be."""
    ours, theirs = fitted
    return (theirs.lead - ours.lead) / 8 if ours and theirs else np.zeros(1)


def _is_swapped(second: Array, lengths: Array, fitted: list[Fit | None], opens_second: object) -> bool:
    known = [(side, fit) for side, fit in enumerate(fitted) if fit]
    if opens_second is not None or not known:
        opening = next(iter(np.flatnonzero(lengths >= _ENOUGH_TO_TELL)), 0)
        return bool(second[opening]) != bool(opens_second)
    [(side, fit)] = known
    # A part with no text loses to one that the identifier recognises, and wins over one that it does not.
    leads = [fit.lead[part].sum() / max(lengths[part].sum(), 1) for part in (~second, second)]
    return bool(leads[side] < leads[1 - side])


def _numbered(values: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _place_odds(place: Array, second: Array) -> Array:
    """How much likelier each text's place is for the second language, by the other texts there."""
    others = [np.bincount(place, part)[place] - part for part in (~second, second)]
    share = (second.sum() + 1) / (len(second) + 2)
    odds = np.log((others[1] / share + 1) / (others[0] / (1 - share) + 1))
    return odds.clip(-_MOST_FOR_PLACE, _MOST_FOR_PLACE)


def _change_costs(joints: Array, second: Array) -> Array:
    """The log odds against a change of language before each text but the first."""
    changes, kinds = second[1:] != second[:-1], joints[1:]
    costs = np.log((np.bincount(kinds, ~changes) + 1) / (np.bincount(kinds, changes) + 1))
    return costs[kinds]


def _likeliest(odds: Array, costs: Array) -> Array:
    """Viterbi's path, on the odds of two states. A negative cost rewards a change."""
    best = [float(odds[0])]
    for cost, own in zip(costs.tolist(), odds[1:].tolist(), strict=True):
        best.append(max(best[-1], -cost) - max(0, best[-1] - cost) + own)
    path = [best[-1] > 0]
    for cost, before in zip(costs[::-1].tolist(), best[-2::-1], strict=True):
        path.append(before + (cost if path[-1] else -cost) > 0)
    return np.array(path[::-1])
