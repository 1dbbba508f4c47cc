"""Word links for phrases: the lexicon's, completed by the order of the words."""

from collections.abc import Sequence

from parlata.lexicon.lexicon import Lexicon
from parlata.models.phrases.table import LinkedPair, Links
from parlata.text.keys import folded

Tokens = list[str]
_LONGEST_GAP = 2
# Steps to the links that support one, with their weights: the near and the diagonal count most.
_NEIGHBOURS = [
    (a, b, 1 / (abs(a) * abs(b)) / (1 + (a != b)))
    for a in (-3, -2, -1, 1, 2, 3)
    for b in (-3, -2, -1, 1, 2, 3)
    if a * b > 0
]


def linked_pairs(pairs: Sequence[tuple[Tokens, Tokens]]) -> list[LinkedPair]:
    keys = {token: folded(token) or token for pair in pairs for side in pair for token in side}
    words = [([keys[x] for x in source], [keys[x] for x in target]) for source, target in pairs]
    return [
        LinkedPair(source, target, _completed(links, len(source), len(target)))
        for (source, target), links in zip(pairs, Lexicon().link_words(words), strict=True)
    ]


def _completed(links: Links, height: int, width: int) -> Links:
    """The lexicon knows words and not their order, so it cannot tell two equal words apart."""
    near = {*links, (-1, -1), (height, width)}

    def support(link: tuple[int, int]) -> float:
        i, j = link
        return sum(((i + a, j + b) in near) * weight for a, b, weight in _NEIGHBOURS)

    kept: Links = []
    rows, columns = set[int](), set[int]()
    for i, j in sorted(links, key=support, reverse=True):
        is_beside = any(other in kept for other in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)))
        if (i not in rows and j not in columns) or (is_beside and (i not in rows or j not in columns)):
            kept.append((i, j))
            rows.add(i)
            columns.add(j)
    # A stretch without links on both sides, between the same two links, is a translation.
    anchors = {*kept, (-1, -1), (height, width)}
    for i, j in sorted(anchors)[:-1]:
        end = next(x for x in range(i + 1, height + 1) if x in rows or x == height)
        target_end = next(x for x in range(j + 1, width + 1) if x in columns or x == width)
        if (end, target_end) in anchors and end - i == target_end - j <= _LONGEST_GAP + 1:
            kept += [(i + step, j + step) for step in range(1, end - i)]
    return kept
