"""Translate running text that has markup in it, and keep the markup whatever the model writes.

A format cuts its document into pieces. The model reads whole passages, with a numbered tag wherever markup
parts two stretches of text, and so each stretch gets its share of the translation.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from parlata.io.tables import Languages
from parlata.text.languages import language

_TAG = regex.compile(r"<(\d+)>")
_PLACEHOLDER = regex.compile(r"\{(\d+)\}")
_LIKE_OURS = regex.compile(r"<\d+>|\{\d+\}")
_BLANKS = regex.compile(r"(^\s++|(?<!\s)\s++$|(?<!\s)[^\S\n]*+\n\s*+)")
_REST_OF_WORD = regex.compile(r"[\p{Ll}\p{M}]+")
_QUOTES = regex.compile('["“”„«»「」‘]')
_PUNCTUATION = regex.compile(r"[.,;:!?…]+(?=\s|$)")
_MOST_PIECES = 500  # In a passage, so that a page with no paragraphs takes time in step with its size.


class Kind(Enum):
    TEXT = auto()
    THING = auto()  # Stands in the sentence as a word does, and may move: code, an address.
    MARKUP = auto()  # Keeps its order.
    SPACE = auto()  # Markup that parts two words, as the end of a wrapped line does.
    BREAK = auto()  # No sentence runs across it.


class Piece(NamedTuple):
    text: str
    kind: Kind = Kind.TEXT


@dataclass(frozen=True)
class Translator:
    lines: Callable[[list[str]], list[str]]
    direction: Languages

    @property
    def target_tag(self) -> str:
        return language(self.direction[1]).short_code

    def plain(self, lines: Sequence[str]) -> list[str]:
        """One line for each line, with its indentation."""
        indents = (line[: len(line) - len(line.lstrip())] for line in lines)
        return [a + b if b else "" for a, b in zip(indents, self.lines(list(lines)), strict=True)]

    def texts(self, texts: Sequence[str]) -> list[str]:
        return list(map(joined, self.pieces([[Piece(text)] for text in texts])))

    def pieces(self, parts: Sequence[Iterable[Piece]]) -> list[list[Piece]]:
        """Each part with its text translated. Markup, spaces and breaks come back whole and in order."""
        cut = [list(_passages(part)) for part in parts]
        passages = [passage for part in cut for passage in part if passage.has_words]
        outputs = self._once_each(passage.line for passage in passages)
        failed = [passage for passage in passages if not passage.take(outputs[passage.line])]
        outputs = self._once_each(stretch for passage in failed for stretch in passage.stretches)
        for passage in failed:
            passage.take_apart([outputs[stretch] for stretch in passage.stretches])
        return [[piece for passage in part for piece in passage.pieces] for part in cut]

    def _once_each(self, lines: Iterable[str]) -> dict[str, str]:
        distinct = list(dict.fromkeys(lines))
        return dict(zip(distinct, self.lines(distinct) if distinct else [], strict=True))


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


class _Passage:
    """Stretches of text, with a joint of markup and white space before, between and after them."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.has_words = any(kind is Kind.TEXT and any(map(str.isalpha, text)) for text, kind in pieces)
        self.stretches: list[str] = []
        self._joints: list[list[Piece]] = [[]]
        self._things: list[Piece] = []
        for text, kind in _with_blanks_apart(self._with_placeholders(pieces)) if self.has_words else ():
            if kind is Kind.TEXT and text.strip():
                self._add_text(text)
            else:
                self._joints[-1].append(Piece(text, kind))
        tags = (_tag(number, joint) for number, joint in enumerate(self._joints[1:-1]))
        self.line = "".join(a + b for a, b in zip(self.stretches, [*tags, ""], strict=False))

    def take(self, output: str) -> bool:
        """Whether the translation of `line` could be shared out."""
        cut = _TAG.split(output)
        stretches = cut[::2]
        if cut[1::2] != [str(number) for number in range(len(self.stretches) - 1)]:
            return False
        if sorted(map(int, _PLACEHOLDER.findall(output))) != list(range(len(self._things))):
            return False
        for at in range(1, len(stretches)):
            mark = _PUNCTUATION.match(stretches[at].lstrip())
            if mark and _has_space(self._joints[at]) and not _PUNCTUATION.match(self.stretches[at]):
                stretches[at - 1] = stretches[at - 1].rstrip() + mark[0]
                stretches[at] = stretches[at].lstrip()[mark.end() :]
        for at, source in enumerate(self.stretches):
            if _has_word(source) and not _fill(stretches, at):
                return False
            # An empty line would end a paragraph or a cue.
            if not stretches[at].strip() and any(map(_is_line_end, self._joints[at] + self._joints[at + 1])):
                return False
        self._assemble(stretches)
        return True

    def take_apart(self, outputs: list[str]) -> None:
        """Each stretch was translated alone. One that still lost something stays as it was."""
        self._assemble(
            [
                new if new and sorted(_LIKE_OURS.findall(new)) == sorted(_LIKE_OURS.findall(old)) else old
                for old, new in zip(self.stretches, outputs, strict=True)
            ]
        )

    def _with_placeholders(self, pieces: list[Piece]) -> Iterator[Piece]:
        def placeholder(thing: Piece) -> str:
            self._things.append(thing)
            return f"{{{len(self._things) - 1}}}"

        for kind, run in groupby(pieces, lambda piece: piece.kind):
            if kind is Kind.TEXT:
                yield Piece(_LIKE_OURS.sub(lambda found: placeholder(Piece(found[0])), joined(run)))
            else:
                yield from (Piece(placeholder(piece)) if kind is Kind.THING else piece for piece in run)

    def _add_text(self, text: str) -> None:
        """Markup inside a word moves to its end, so that the model reads the word whole."""
        is_joined = self.stretches and not _has_space(self._joints[-1])
        if is_joined and self.stretches[-1][-1].isalpha() and (rest := _REST_OF_WORD.match(text)):
            self.stretches[-1] += rest[0]
            text = text[rest.end() :]
            self._joints[-1].append(Piece(text[: len(text) - len(text.lstrip())]))
        if text := text.lstrip():
            self.stretches.append(text)
            self._joints.append([])

    def _assemble(self, stretches: list[str]) -> None:
        stretches[-1] = _with_its_ending(stretches[-1], self.stretches[-1])
        if not _QUOTES.search(self.line):  # Models that learned from books put commands in quotes.
            stretches = [_QUOTES.sub("", stretch) or stretch for stretch in stretches]
        self.pieces = [*self._joints[0]]
        for (text, following), joint in zip(pairwise([*stretches, ""]), self._joints[1:], strict=True):
            for at, part in enumerate(_PLACEHOLDER.split(text.strip())):
                self.pieces.append(self._things[int(part)] if at % 2 else Piece(part))
            # The translation may need a space where the source had none, as after an apostrophe.
            is_tight = bool(following) and not _has_space(joint)
            before, after = ([Piece(" ")] * (is_tight and end == " ") for end in (text[-1:], following[:1]))
            self.pieces += [*before, *joint, *([] if before else after)]


def _passages(pieces: Iterable[Piece]) -> Iterator[_Passage]:
    held: list[Piece] = []
    for piece in pieces:
        if piece.kind is Kind.BREAK or (piece.kind is not Kind.TEXT and len(held) >= _MOST_PIECES):
            yield from (_Passage(held), _Passage([piece]))
            held = []
        else:
            held.append(piece)
    yield _Passage(held)


def _with_blanks_apart(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """White space beside markup, and any with a line end in it, becomes a piece of its own."""
    for kind, run in groupby(pieces, lambda piece: piece.kind):
        own = list(run)
        yield from map(Piece, filter(None, _BLANKS.split(joined(own)))) if kind is Kind.TEXT else own


def _is_space(piece: Piece) -> bool:
    return piece.kind is Kind.SPACE or (piece.kind is Kind.TEXT and bool(piece.text))


def _is_line_end(piece: Piece) -> bool:
    return piece.kind is Kind.SPACE or "\n" in piece.text


def _has_space(joint: list[Piece]) -> bool:
    return any(map(_is_space, joint))


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _tag(number: int, joint: list[Piece]) -> str:
    before, after = _is_space(joint[0]), _is_space(joint[-1])
    return " " * (before or (_has_space(joint) and not after)) + f"<{number}>" + " " * (after and not before)


def _fill(stretches: list[str], at: int) -> bool:
    """No link or cue may be left empty, so it takes a word from a neighbour that can spare one."""
    if _has_word(stretches[at]):
        return True
    if at + 1 < len(stretches):
        word, _, rest = stretches[at + 1].lstrip().partition(" ")
        if _has_word(word) and _has_word(rest):
            stretches[at : at + 2] = f"{stretches[at]}{word}", f" {rest}"
            return True
    rest, _, word = stretches[at - 1].rstrip().rpartition(" ") if at else ("", "", "")
    if _has_word(word) and _has_word(rest):
        stretches[at - 1 : at + 1] = f"{rest} ", f"{word}{stretches[at].lstrip()}"
        return True
    return False


def _with_its_ending(output: str, source: str) -> str:
    """A model that has read only sentences ends a heading or a label with a full stop too."""
    if output.endswith(".") and not output.endswith("..") and (source[-1].isalnum() or source[-1] in ":})"):
        output = output[:-1] or output
    return output + ":" * (source.endswith(":") and output[-1:].isalnum())
