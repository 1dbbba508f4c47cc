"""The cleaning chain. A filter scores a pair; its limit in the config then decides."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import regex
from rapidfuzz.distance import Indel

from parlata.config.filters import Filters
from parlata.corpus.mined import name_conflict, number_conflict
from parlata.corpus.wrong_language import wrong_language
from parlata.io.tables import Languages, Objection, Pair
from parlata.text.keys import folded, template

Scorer = Callable[[Pair], float | None]

_LEADER = re.compile(r"[.…•·](?: ?[.…•·])+")
_DEBRIS = re.compile(r"[~¢•·|\\{}^_¬■□\ufffd]")
_LETTER_SPACED = regex.compile(r"(?<!\S)\p{L}(?: \p{L}){4,}(?!\S)")
_MIXED = regex.compile(r"\p{L}[\d~¢•|\\{}^_¬<>#$%*;!\ufffd]+\p{Ll}|\p{Ll}\p{Lu}\p{Ll}?\p{Lu}")
# Added to both lengths, so that "Sì" may translate "Certainly".
_LENGTH_SLACK = 15


def length_ratio(pair: Pair) -> float:
    shorter, longer = sorted(map(len, pair.texts))
    return (longer + _LENGTH_SLACK) / (shorter + _LENGTH_SLACK)


def leader(pair: Pair) -> float:
    runs = (run.replace(" ", "").replace("…", "...") for text in pair.texts for run in _LEADER.findall(text))
    return max(map(len, runs), default=0)


def debris(pair: Pair) -> float:
    """Symbols that both sides have were put there by the author."""
    ours, theirs = (Counter(_DEBRIS.findall(text)) for text in pair.texts)
    return (ours - theirs).total() + (theirs - ours).total()


def garbled(pair: Pair) -> float:
    def share(text: str, other: str) -> float:
        words = text.split()
        mixed = sum(1 for word in words if _MIXED.search(word) and word not in other)
        spaced = sum(len(run.split()) for run in _LETTER_SPACED.findall(text))
        return (mixed + spaced) / len(words)

    return max(share(*pair.texts), share(*reversed(pair.texts)))


def copy(pair: Pair) -> float:
    """Accents count here: they can be all that tells two close languages apart."""
    return Indel.normalized_similarity(*("".join(filter(str.isalnum, text.lower())) for text in pair.texts))


@dataclass
class _TemplateRank:
    """How many pairs with this one's template have got this far, itself included."""

    seen: Counter[int] = field(default_factory=Counter)

    def __call__(self, pair: Pair) -> float:
        key = hash(template(pair.text))
        self.seen[key] += 1
        return self.seen[key]


def _scorers(languages: Languages) -> dict[str, tuple[str, Scorer]]:
    """For each limit in `Filters`: the reason that it gives, and the score that it is held against."""
    return {
        "min_score": ("low_score", lambda pair: pair.score),
        "max_score": ("high_score", lambda pair: pair.score),
        "min_words": ("too_short", lambda pair: min(text.count(" ") + 1 for text in pair.texts)),
        "max_words": ("too_long", lambda pair: max(text.count(" ") + 1 for text in pair.texts)),
        "max_length_ratio": ("length_ratio", length_ratio),
        "max_leader": ("leader", leader),
        "max_debris": ("debris", debris),
        "max_garbled": ("garbled", garbled),
        "max_copy": ("copy", copy),
        "max_wrong_language": (
            "wrong_language",
            lambda pair: max(map(wrong_language, pair.texts, languages)),
        ),
        "max_number_conflict": ("number_conflict", number_conflict),
        "max_name_conflict": ("name_conflict", name_conflict),
        "max_per_template": ("template", _TemplateRank()),
    }


class FilterChain:
    def __init__(self, limits: Filters, languages: Languages) -> None:
        scorers = _scorers(languages)
        self._steps = [(key, limit, *scorers[key]) for key, limit in limits if limit is not None]

    def objection(self, pair: Pair) -> Objection | None:
        """The reason of the first filter that refuses the pair, with its score and limit."""
        if not all(map(folded, pair.texts)):
            return "empty", "a side has no letters or digits"
        for key, limit, reason, scorer in self._steps:
            score = scorer(pair)
            if score is None:
                return "no_score", f"{key} needs a number in a score column"
            if score < limit if key.startswith("min_") else score > limit:
                return reason, f"{score:.4g} against {key} {limit:g}"
        return None
