"""Respell the words of running text, and leave the rest as it was written.

In doubt a word is left alone: a missed respelling costs little, and a damaged name or quotation much.
"""

from collections.abc import Iterable

import regex

from parlata.errors import ParlataError
from parlata.text.keys import LETTERS
from parlata.text.memo import Memo
from parlata.text.spelling_rules import Guards, Standard, substitutions

_CURLY = regex.compile("[’‘ʼ]")
# What ties a word into a compound, an address or markup.
_NOT_TIED_BEFORE = r"(?<![\w@#/\\=$<{-]|\w:|(?<!\.)\.)"
_NOT_TIED_AFTER = r"(?![\w@/\\=>}-]|[.:]\w)"
_OPENERS = r"""[\s"'“„«‹(\[¿¡*•–—―-]"""
# The stop of an initial or a title ends no sentence.
_SENTENCE_START = regex.compile(
    rf"""(?r)(?:^|(?:[!?…:]|(?<!\b\p{{Lu}}\p{{Ll}}{{0,3}})\.)["'”»)]*\s|(?<!\S)["“„«–—―]){_OPENERS}*$"""
)
_CAPITAL_NEXT = regex.compile(r"\s+\p{Lu}")
# A word by itself in quotation marks, or as an item of a list or a glossary.
_CITED = regex.compile(r"""(?<=["'“«(\[])\w+["'”»)\]]|(?<=[,;:=] )[\w']+ ?[,;:=]""")
_EDGE_APOSTROPHE = regex.compile(r"(?P<opens>(?<![\w.,;!?…])'\w*)|(?:\b\w+|[.,;!?…])'(?!\w)")
_CLAUSE_BEFORE = regex.compile(r"(?r)[\w\s'-]{0,60}$")
_CLAUSE_AFTER = regex.compile(r"[\w\s'-]{0,60}")
_NEIGHBOURS = 4
_LONGEST_ACRONYM = 2
_MOST_PASSES = 20


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"


class Standardiser:
    """A function from text to text. Applied to its own result, it changes nothing."""

    def __init__(self, rules: Standard, guards: Guards, language: str) -> None:
        self._rules, self._language = rules, language
        self._replace_parts = substitutions(rules.parts)
        marked = sorted((word for word in rules.words if "'" in word), key=len, reverse=True)
        self._word = regex.compile(
            rf"(?i){_NOT_TIED_BEFORE}(?:(?P<elided>{_any_of(rules.elisions)})(?=\p{{L}})"
            rf"|(?:(?<!'(?='))(?:{_any_of(marked)})(?!(?<=')')|[\p{{L}}\p{{M}}]++){_NOT_TIED_AFTER})"
        )
        self._keep = regex.compile(_any_of(guards.keep))
        self._is_own = regex.compile(_any_of(guards.own_words)).fullmatch
        self._is_foreign = regex.compile(_any_of(guards.foreign_words)).fullmatch
        self._is_shared = regex.compile(_any_of(guards.shared_words)).fullmatch
        self._is_clipped = regex.compile(_any_of([*marked, *guards.clipped_words])).fullmatch
        self._vote = Memo(self._vote_of).__getitem__
        self._may_change = Memo(self._holds_a_variant).__getitem__

    def __call__(self, text: str) -> str:
        # One respelling can be the evidence for another, so go on until none is left.
        for _ in range(_MOST_PASSES):
            if not any(map(self._may_change, text.split())) or (new := self._one_pass(text)) == text:
                return text
            text = new
        raise ParlataError(
            f"The spelling.yaml of '{self._language}' has 'standardise' rules that undo or repeat "
            f"each other without end, in: {text[:100]}"
        )

    def _by_the_rules(self, word: str) -> str:
        return self._rules.words.get(word) or self._replace_parts(word)

    def _is_variant(self, word: regex.Match[str]) -> bool:
        lower = word[0].lower()
        return lower in self._rules.elisions if word["elided"] else self._by_the_rules(lower) != lower

    def _holds_a_variant(self, chunk: str) -> bool:
        bare = chunk.strip('.,;:!?"“”«»()').lower()
        if bare.isalpha() and "ʼ" not in bare:
            return self._by_the_rules(bare) != bare
        return any(map(self._is_variant, self._word.finditer(_CURLY.sub("'", chunk))))

    def _one_pass(self, text: str) -> str:
        plain = _CURLY.sub("'", text)
        pieces, done, end = [], 0, 0
        for chunk in filter(self._may_change, text.split()):
            start = text.index(chunk, end)
            end = start + len(chunk)
            for word in filter(self._is_variant, self._word.finditer(plain, start, end + 1)):
                if word.end() <= end and not self._is_spared(word, text):
                    pieces += [text[done : word.start()], self._respelled(word, text)]
                    done = word.end()
        return "".join([*pieces, text[done:]])

    def _respelled(self, word: regex.Match[str], text: str) -> str:
        """The standard form, with the capitals and the kind of apostrophe that the text has."""
        lower, letters = word[0].lower(), word[0].replace("'", "")
        new = f"{self._rules.elisions[lower]} " if word["elided"] else self._by_the_rules(lower)
        if letters.isupper() and (len(letters) > 1 or text.isupper()):
            new = new.upper()
        elif letters[0].isupper():
            new = new[:1].upper() + new[1:]
        curly = _CURLY.search(text, *word.span())
        return new.replace("'", curly[0]) if curly else new

    def _is_spared(self, word: regex.Match[str], text: str) -> bool:
        return (
            bool(self._keep.match(word.string, word.start()) or _CITED.match(word.string, word.start()))
            or self._may_be_a_name(word)
            or self._may_hold_a_quotation_mark(word, text)
            or self._is_among_foreign_words(word)
        )

    def _may_be_a_name(self, word: regex.Match[str]) -> bool:
        text, letters = word.string, word[0].replace("'", "")
        if letters == letters.lower():
            return False
        listed = bool(word["elided"]) or word[0].lower() in self._rules.words
        if letters.isupper() and text.isupper() and " " in text:
            return False
        if letters.isupper() and len(letters) > 1:
            return not listed or (len(word[0]) <= _LONGEST_ACRONYM)
        opens_sentence = letters.istitle() and _SENTENCE_START.match(text, 0, word.start())
        return not opens_sentence or (not listed and bool(_CAPITAL_NEXT.match(text, word.end())))

    def _may_hold_a_quotation_mark(self, word: regex.Match[str], text: str) -> bool:
        """Whether an apostrophe at the word's edge pairs with one that no clipped word explains."""
        if word["elided"] or word[0].strip("'") == word[0]:
            return False
        marks = list(_EDGE_APOSTROPHE.finditer(word.string))
        sure = [mark for mark in marks if text[mark.start()] == "‘" or not self._is_clipped(mark[0].lower())]
        if word[0].endswith("'"):
            earlier = [mark for mark in sure if mark.start() < word.start()]
            return bool(earlier and earlier[-1]["opens"])
        if text[word.start()] == "‘":
            return any(not mark["opens"] and mark.start() > word.start() for mark in marks)
        later = [mark for mark in sure if mark.start() > word.start()]
        return bool(later and not later[0]["opens"])

    def _is_among_foreign_words(self, word: regex.Match[str]) -> bool:
        """The nearest words of its clause vote, and the nearer count for more. The text breaks a tie."""
        if self._is_own(word[0].lower()):
            return False
        before = _CLAUSE_BEFORE.match(word.string, 0, word.start())[0].split()[::-1]
        after = _CLAUSE_AFTER.match(word.string, word.end())[0].split()
        sides = (before[:_NEIGHBOURS], after[:_NEIGHBOURS])
        chunks = word.string.split()

        def vote(chunk: str) -> int:
            """A name such as Gesù only looks like one of the language's own words."""
            found = self._vote(chunk)
            return 0 if found > 0 and chunk.istitle() and chunk not in chunks[0] else found

        near = sum(vote(other) / far for side in sides for far, other in enumerate(side, 1))
        votes = near or sum(map(vote, chunks))
        return votes <= 0 if self._is_shared(word[0].lower()) else votes < 0

    def _vote_of(self, chunk: str) -> int:
        words = LETTERS.findall(chunk.lower() if chunk.isupper() else chunk)
        if not words:
            return 0
        return -1 if self._is_foreign(words[-1]) else int(bool(self._is_own(words[-1].lower())))
