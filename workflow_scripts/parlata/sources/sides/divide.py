"""Give each text of a document to one of its two languages, by script, spelling, type and place."""

from collections.abc import Hashable, Sequence

import numpy as np
import regex

from parlata.sources.sides.evidence import Evidence
from parlata.sources.sides.naming import ENOUGH_TO_TELL, LEAST_SHARE, NEAR, Array, Fit, fits, labels
from parlata.sources.sides.spelling import Spellings
from parlata.sources.sides.third import in_third_language

# Log odds a gram: less than close languages differ by, and more than they need to.
_LEAST_CONTRAST, _CLEAR_CONTRAST = 0.04, 0.15
_TEMPER = 1 / 8  # The identifier counts overlapping byte sequences, and so is surer than it should be.
_ADDRESS = regex.compile(r"(?<!\S)(?:\S+(?:://|@)|www\.)\S+")  # It is spelled alike in any language.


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
    texts = [_ADDRESS.sub("", text) or text for text in texts]
    lengths = np.array(list(map(len, texts)))
    # The identifier may know a language by name, and not in this document's script or spelling.
    fitted = [
        fit if fit and lengths[fit.rank < NEAR].sum() > LEAST_SHARE * lengths.sum() else None
        for fit in fits(texts, labels(languages))
    ]
    if all(labels(languages)) and not any(fitted):
        return [None] * len(texts)
    kept = np.flatnonzero(~in_third_language(texts, lengths, fitted))
    if not len(kept):
        return [None] * len(texts)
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
    if first or not (ours or theirs):
        opening = next(iter(np.flatnonzero(lengths[kept] >= ENOUGH_TO_TELL)), 0)
        second ^= second[opening] != (first == languages[1])
    elif not (ours and theirs):
        second ^= _is_swapped(second, lengths[kept], fitted)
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


def _sharpest_division(evidence: Evidence, lengths: Array, fit: Fit | None) -> Array:
    """The one that best tells two large parts apart by their spelling. A text in one language has none."""
    leads = [fit.lead / lengths] if fit else []
    guesses = [*evidence.guesses(), *(lead > least for lead in leads for least in (0, np.median(lead)))]
    best, sharpest = _plainly_another(fit, lengths), 0.0
    for guess in {guess.tobytes(): guess for guess in guesses}.values():
        second = evidence.refined(guess, rounds=2)
        sizes = np.array([evidence.spellings.sizes[part].sum() for part in (~second, second)])
        if sizes.min() <= LEAST_SHARE * sizes.sum():
            continue
        odds = evidence.spellings.log_odds(second)
        contrast = np.mean([-odds[~second].sum(), odds[second].sum()] / sizes)
        # Capped, so that an odd corner such as a bibliography does not win over half the book.
        sharpness = min(contrast, _CLEAR_CONTRAST) ** 2 * sizes.min()
        if fit:
            # The known language should fit one part better than the other.
            ranks = leads[0].argsort().argsort()
            one, other = (np.average(ranks[part], weights=lengths[part]) for part in (second, ~second))
            sharpness *= abs(one - other)
        if contrast > _LEAST_CONTRAST and sharpness > sharpest:
            best, sharpest = second, sharpness
    return best


def _plainly_another(fit: Fit | None, lengths: Array) -> Array:
    """In a leaflet, too little is said to learn two spellings from, and the identifier alone must do."""
    other = (fit.rank >= NEAR) & (lengths >= ENOUGH_TO_TELL) if fit else np.zeros(len(lengths), bool)
    return other & (lengths[other].sum() > lengths.sum() / 4)


def _odds_from_one(fit: Fit | None, lengths: Array, second: Array) -> Array | float:
    """Whether the known language fits a text as well as it fits one part, or as badly as the other."""
    if not fit or second.all() or not second.any():
        return 0
    leads = fit.lead / lengths
    usual = [np.median(leads[part]) for part in (~second, second)]
    return np.sign(usual[1] - usual[0]) * (leads - np.mean(usual)) * lengths * _TEMPER


def _is_swapped(second: Array, lengths: Array, fitted: list[Fit | None]) -> bool:
    [(side, fit)] = [(side, fit) for side, fit in enumerate(fitted) if fit]
    # A part with no text loses to one that the identifier recognises, and wins over one that it does not.
    leads = [fit.lead[part].sum() / max(lengths[part].sum(), 1) for part in (~second, second)]
    return bool(leads[side] < leads[1 - side])


def _numbered(values: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
