"""Recognise a table of contents, with or without dot leaders."""

from collections import defaultdict
from itertools import pairwise

import regex

from parlata.sources.pdf.lines import rows_of
from parlata.sources.pdf.page import Page

LEADER = regex.compile(r"(?:[.·…_] ?){5,} ?\w{1,5}$")
_LAST_NUMBER = regex.compile(r"(?:^|[ .])\d{1,3}$")
_ENTRY_NUMBER = regex.compile(r"^(\d{1,3}(?:\.\d+)?)(?: |$)| (\d{1,3})$")


def is_contents(page: Page) -> bool:
    """Titles rather than sentences, beside a stack of rising numbers."""
    titles = [line.text for line in page.lines if any(map(str.isalpha, line.text))]
    punctuated = sum(text[-1] in ".,;!?" or ". " in text[8:] for text in titles)
    continued = sum(text[0].islower() for text in titles)
    stacks = defaultdict(list)
    for line in sorted(page.lines, key=lambda line: line.baseline):
        if number := _ENTRY_NUMBER.search(line.text):
            side = 2 * (line.left if number[1] else line.right) // page.width
            stacks[side].append(float(number[1] or number[2]))
    rising = sum(before <= after for stack in stacks.values() for before, after in pairwise(stack))
    if punctuated > 0.1 * len(titles) or continued > 0.3 * len(titles):
        # Then nearly every row must end in its page number.
        rows = rows_of(page.lines)
        ends = (max(row, key=lambda piece: piece.right).text for row in rows)
        return rising >= 4 and sum(bool(_LAST_NUMBER.search(text)) for text in ends) > 0.6 * len(rows)
    return rising >= max(4, len(titles) / 4)
