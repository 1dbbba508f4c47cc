"""The senses in an entry of a `dictionary` source, whose cells may each list several."""

from itertools import product

import regex

from parlata.text.sentences import ends_sentence
from parlata.text.words import split_words

_REMARK = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_BETWEEN_SENSES = regex.compile(r"[;；؛|]|\s/\s|(?:^|\s)\d[.)]\s")
_COMMA = regex.compile(r"(?<!\d)[,，،、]|[,，،、](?!\d)")
_LONGEST_SYNONYM = 3  # Words.


def senses(ours: str, theirs: str) -> list[tuple[str, str]]:
    """Without remarks in brackets. A sentence stays whole, and so does a phrase with commas on both sides."""
    cells = [" ".join(_REMARK.sub(" ", cell).split()) or cell for cell in (ours, theirs)]
    if all(map(ends_sentence, cells)):
        return [(cells[0], cells[1])]
    lists = not all(map(_COMMA.search, cells))
    our_senses, their_senses = (
        [word for sense in _BETWEEN_SENSES.split(cell) for word in _synonyms(sense, lists) if word] or [cell]
        for cell in cells
    )
    return list(product(our_senses, their_senses))


def _synonyms(sense: str, lists: bool) -> list[str]:
    parts = [part.strip() for part in _COMMA.split(sense)]
    return (
        parts
        if lists and max(len(split_words(part)) for part in parts) <= _LONGEST_SYNONYM
        else [sense.strip()]
    )
