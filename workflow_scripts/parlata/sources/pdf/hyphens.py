"""Join a document's lines, using its own words to tell real hyphens from those that break a word."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import regex

from parlata.sources.pdf.page import Line
from parlata.text.pack_lists import pack_entries
from parlata.text.words import UNSPACED

_SOFT = "\u00ad"
_LETTERS = r"[\p{L}\p{M}]+"
_COMPOUND = regex.compile(rf"{_LETTERS}(?:-{_LETTERS})*")
_BROKEN = regex.compile(r"(?r)(?P<earlier>\w-)?(?P<head>[\p{L}\p{M}\p{N}]+)[-\u00ad\u2010\u2e17]$")
_UNSPACED = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]{{2}}")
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
        self._joined_to = Counter(tail for _, tail in self._compounds)
        self._backwards = sorted(word[::-1] for word in self._words)
        self._heads = {head for head, _ in self._compounds} | {e[:-1] for e in listed if e.endswith("-")}
        self._tails = {tail for _, tail in self._compounds} | {e[1:] for e in listed if e.startswith("-")}

    def joined(self, lines: list[Line]) -> list[str]:
        """Each word of the lines with the space after it, if any, so that together they are the paragraph."""
        parts: list[str] = []
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            spaces = [word.spaced for word in line.words[1:]] + [False]
            if line.has_initial and (opening := _INITIAL.match(line.text)):
                at = next(n for n, word in enumerate(line.words) if word.text[-1].isalpha())
                spaces[at] = self._is_a_word(*opening.group(2, 3))
            # A soft hyphen that was drawn is a hyphen.
            parts += [
                x.text.replace(_SOFT, "-") + " " * space for x, space in zip(line.words, spaces, strict=True)
            ]
            if following:
                parts[-1] = self._before(parts[-1], line.text.replace(_SOFT, "-"), following.text)
        return parts

    def _is_a_word(self, initial: str, rest: str) -> bool:
        """A drop cap is a word of its own only if both parts are commoner than the whole."""
        known = self._words
        return known[(initial + rest).lower()] < min(known[initial.lower()], known[rest.lower()])

    def _before(self, word: str, line: str, following: str) -> str:
        """A line's last word, ready for the next line: with a space, with its hyphen, or without it."""
        broken, rest = _BROKEN.match(line), _TAIL.match(following)
        if broken and rest:
            return word if self._is_real(broken, rest) else word[:-1]
        closed_dash = regex.search(r"\w[–—/]$", line[-2:]) and rest
        return word if closed_dash or broken or _UNSPACED.fullmatch(line[-1] + following[0]) else f"{word} "

    def _endings(self, tail: str) -> int:
        """How many longer words end in it."""
        start = tail[::-1]
        return bisect_left(self._backwards, start + "\uffff") - bisect_right(self._backwards, start)

    def _is_real(self, broken: regex.Match[str], rest: regex.Match[str]) -> bool:
        head, tail = broken["head"], rest["tail"]
        if not (head[-1].isalpha() and tail[0].isalpha()):
            return True
        capital = tail[0].isupper() and not (head + tail).isupper()
        head, tail = head.lower(), tail.lower()
        hyphenated, closed = self._compounds[head, tail], self._words[head + tail]
        if hyphenated or closed:
            return hyphenated > closed
        if capital or len(head) == 1 or (head == tail and len(head) > 3):
            return True
        # An ending such as "-nous" or "-là" takes its hyphen with any word.
        after_hyphen, in_one_word = self._joined_to[tail], self._endings(tail)
        if after_hyphen > max(1, in_one_word):
            return True
        known = [self._words[part] > 0 and len(part) > 2 for part in (head, tail)]
        in_compounds = [head in self._heads, tail in self._tails and in_one_word <= 3 * (after_hyphen + 1)]
        if broken["earlier"] or rest["later"]:
            return any(known) or any(in_compounds)
        return all(known) and any(in_compounds)
