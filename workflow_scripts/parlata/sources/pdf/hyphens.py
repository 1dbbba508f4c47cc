"""Join a document's lines, using its own words to tell real hyphens from those that break a word."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import regex

from parlata.sources.pdf.page import Line
from parlata.text.pack_lists import pack_entries

_SOFT = "\u00ad"
_LETTERS = r"[\p{L}\p{M}]+"
_COMPOUND = regex.compile(rf"{_LETTERS}(?:-{_LETTERS})*")
_BROKEN = regex.compile(r"(?r)(?P<earlier>\w-)?(?P<head>[\p{L}\p{M}\p{N}]+)[-\u00ad\u2010]$")
_TAIL = regex.compile(r"(?P<tail>[\p{L}\p{M}\p{N}]+)(?P<later>-\w)?")
_INITIAL = regex.compile(rf"(\P{{L}}?)(\p{{Lu}}\p{{M}}*) ({_LETTERS})")


class Vocabulary:
    """The words of one language's lines, without those that a line's end may have cut."""

    def __init__(self, lines: Iterable[Line], language: str) -> None:
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        cut = False
        for line in lines:
            words = _COMPOUND.findall(line.text.replace(_SOFT, "-").lower())
            first, cut = int(cut or line.has_initial) + line.has_initial, bool(_BROKEN.match(line.text))
            for compound in words[first : len(words) - cut]:
                parts = compound.split("-")
                self._words.update(parts)
                self._compounds.update(pairwise(parts))
        listed = pack_entries(language, "compounds.txt")
        self._words.update(entry.strip("-") for entry in listed)
        self._heads = {head for head, _ in self._compounds} | {e[:-1] for e in listed if e.endswith("-")}
        self._tails = {tail for _, tail in self._compounds} | {e[1:] for e in listed if e.startswith("-")}

    def printed(self, line: Line) -> str:
        """The line as a reader sees it: a soft hyphen that was drawn is a hyphen."""
        text = line.text.replace(_SOFT, "-")
        if line.has_initial and (opening := _INITIAL.match(text)):
            quote, initial, rest = opening.groups()
            known = self._words
            # The initial is a word of its own only if both parts are commoner than the whole.
            if known[(initial + rest).lower()] >= min(known[initial.lower()], known[rest.lower()]):
                return quote + initial + rest + text[opening.end() :]
        return text

    def join(self, before: str, after: str) -> str:
        """`before`, ready to have `after` added: with a space, with its hyphen, or without it."""
        broken, rest = _BROKEN.match(before), _TAIL.match(after)
        if not broken or not rest:
            closed_dash = regex.search(r"\w[–—/]$", before[-2:]) and rest
            return before if closed_dash or broken else before + " "
        return before if self._is_real(broken, rest) else before[:-1]

    def _is_real(self, broken: regex.Match[str], rest: regex.Match[str]) -> bool:
        head, tail = broken["head"], rest["tail"]
        if not (head[-1].isalpha() and tail[0].isalpha()):
            return True
        capital = tail[0].isupper() and not head.isupper()
        head, tail = head.lower(), tail.lower()
        hyphenated, closed = self._compounds[head, tail], self._words[head + tail]
        if hyphenated or closed:
            return hyphenated > closed
        if capital or len(head) == 1:
            return True
        known = [self._words[part] > 0 and len(part) > 2 for part in (head, tail)]
        in_compounds = [head in self._heads, tail in self._tails]
        if broken["earlier"] or rest["later"]:
            return any(known) or any(in_compounds)
        return all(known) and any(in_compounds)
