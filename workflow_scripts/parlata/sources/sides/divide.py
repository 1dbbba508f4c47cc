"""Give each text of a document to one of its two languages, by script, spelling, type and place."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from parlata.sources.sides.evidence import Evidence
from parlata.sources.sides.naming import Array, Fit, fits, labels
from parlata.sources.sides.spelling import Spellings
from parlata.text.keys import folded_words
from parlata.text.scripts import main_script

# Log odds a gram: less than close languages differ by, and more than they need to.
_LEAST_CONTRAST, _CLEAR_CONTRAST = 0.04, 0.15
_LEAST_SHARE = 0.03  # Of the letters, for a script or a spelling to be a language of the document.
_TEMPER = 1 / 8  # The identifier counts overlapping byte sequences, and so is surer than it should be.
_NEAR = 3  # A text that fewer languages fit better may be in ours.
_FAR_DOWN = 10  # A text that this many languages fit better is not in ours,
_ENOUGH_TO_TELL = 30  # if it has this many characters.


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
    # The identifier may know a language by name, and not in this document's script or spelling.
    fitted = [
        fit if fit and lengths[fit.rank < _NEAR].sum() > _LEAST_SHARE * lengths.sum() else None
        for fit in fits(texts, labels(languages))
    ]
    if all(labels(languages)) and not any(fitted):
        return [None] * len(texts)
    kept = np.flatnonzero(~_in_third_language(texts, lengths, fitted))
    fitted = [fit and Fit(fit.lead[kept], fit.rank[kept]) for fit in fitted]
    numbered = [_numbered(values)[kept] for values in (joints or [0] * len(texts), *places)]
    evidence = Evidence(Spellings([texts[index] for index in kept.tolist()]), numbered[1:], numbered[0])
    ours, theirs = fitted
    if ours and theirs:
        identified = (theirs.lead - ours.lead) * _TEMPER
        second = evidence.refined(identified > 0, identified)
    else:
        second = _sharpest_division(evidence, lengths[kept], ours or theirs)
        second = evidence.refined(second, _odds_from_one(ours or theirs, lengths[kept], second))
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
    used = [next(iter(_by_size(scripts, lengths * (fit.rank < _NEAR))), "") for fit in fitted if fit]
    rest = lengths * ~np.any([fit.lead > 0 for fit in fitted if fit] or [lengths < 0], axis=0)
    # An unknown language has the rest. If a script of its own holds much of that, it is the language's.
    by_size = _by_size(scripts, rest, least=0.25 * rest.sum())
    used += sorted(by_size, key=used.__contains__)[: 2 - len(used)]
    foreign = ~np.isin(scripts, [*used, ""])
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


def _sharpest_division(evidence: Evidence, lengths: Array, fit: Fit | None) -> Array:
    """The one that best tells two large parts apart by their spelling. A text in one language has none."""
    leads = [fit.lead / lengths] if fit else []
    guesses = [*evidence.guesses(), *(lead > least for lead in leads for least in (0, np.median(lead)))]
    best, sharpest = np.zeros(len(lengths), bool), 0.0
    for guess in {guess.tobytes(): guess for guess in guesses}.values():
        second = evidence.refined(guess, rounds=2)
        sizes = np.array([evidence.spellings.sizes[part].sum() for part in (~second, second)])
        if sizes.min() <= _LEAST_SHARE * sizes.sum():
            continue
        odds = evidence.spellings.log_odds(second)
        contrast = np.mean([-odds[~second].sum(), odds[second].sum()] / sizes)
        # Capped, so that an odd corner such as a bibliography does not win over half the book.
        sharpness = min(contrast, _CLEAR_CONTRAST) ** 2 * sizes.min()
        for ranks in (lead.argsort().argsort() for lead in leads):
            sharpness *= abs(
                np.subtract(*(np.average(ranks[x], weights=lengths[x]) for x in (second, ~second)))
            )
        if contrast > _LEAST_CONTRAST and sharpness > sharpest:
            best, sharpest = second, sharpness
    return best


def _odds_from_one(fit: Fit | None, lengths: Array, second: Array) -> Array | float:
    """Whether the known language fits a text as well as it fits one part, or as badly as the other."""
    if not fit or second.all() or not second.any():
        return 0
    leads = fit.lead / lengths
    usual = [np.median(leads[part]) for part in (~second, second)]
    return np.sign(usual[1] - usual[0]) * (leads - np.mean(usual)) * lengths * _TEMPER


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
