"""Language identification, on heliport. Loading its models takes a second and 1 GB."""

from functools import cache

from heliport import Identifier

from parlata.text.languages import language

_ALL = 1000  # More than the languages it knows.


@cache
def _identifier() -> Identifier:
    return Identifier()


def language_costs(text: str) -> dict[str, float]:
    """Each known language's cost for the text, best first: the mean -log10 probability of a word."""
    return dict(_identifier().identify_topk_with_score(text, _ALL))


@cache
def is_identifiable(code: str) -> bool:
    return code in language_costs("a")


@cache
def labels_for(code: str) -> tuple[str, ...]:
    """What the identifier may call the language. One that it lacks goes by its relatives."""
    pack = language(code)
    names = (code,) if is_identifiable(code) else pack.relatives
    return tuple(filter(is_identifiable, (*names, *pack.mistaken_for)))
