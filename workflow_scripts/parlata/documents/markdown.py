"""Markdown. The parser says where the text is, and each line is changed where it stands."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle, groupby, pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from parlata.documents.html import translated_html
from parlata.documents.passages import Kind, Piece, Translator, joined
from parlata.documents.text_files import rewritten
from parlata.sources.formats.markdown import markdown_parser, parse_markdown

# A task's box, the kind of an alert or admonition, and a heading's own id.
_LABEL = re.compile(r"\A(\[[ xX]\](?= )|\[!\w+\]|(?:!!!|:::) ?\w*|)(.*?)(\{#[\w-]+\}|)\Z", re.DOTALL)
_IMAGE = re.compile(r"(!\[)([^\[\]\\\n]+)(\][(\[][^\]].*)", re.DOTALL)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|tt|var)\b")
_ESCAPED_WORD = re.compile(r"\b(\w++(?:(?:\\[^\s\w]|\\_|&#?\w+;)\w++)+)")
_OPENS_BLOCK = re.compile(r"(?m)^(\d{1,9}(?=[.)](?: |$))|(?=(?:[-+]|#+)(?: |$)|>|[-=]+$))")
_SPECIAL = "\\*_[]<`~"


def translated(path: Path, translator: Translator) -> bytes:
    return rewritten(path, partial(_translated, path=path, translator=translator))


def _translated(text: str, path: Path, translator: Translator) -> str:
    text = text.replace("\r", "\n").replace("\0", "")
    parser, env = _parser(), dict[str, Any]()
    tokens = parse_markdown(parser, text, env, path)
    inlines = [token for token in tokens if token.type == "inline"]
    parts = [_with_codes_whole(_pieces(_flush_left(token.content), parser, env)) for token in inlines]
    outputs = map(_written, translator.pieces(parts), parts)
    blocks = [token for token in tokens if token.type == "html_block"]
    pages = iter(translated_html([token.content for token in blocks], translator))

    lines, done = text.split("\n"), dict[int, int]()
    for parent, token in pairwise([Token("", "", 0), *tokens]):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        old, new = token.content, next(outputs if token.type == "inline" else pages)
        if is_cell := parent.type in ("th_open", "td_open"):
            old, new = (cell.replace("|", "\\|") for cell in (old, new))
        elif token.type == "inline" and new != _flush_left(old) and not parent.markup.startswith("#"):
            new = _OPENS_BLOCK.sub(r"\1\\", new)
        # Entities for line feeds can add lines, which then share the last.
        olds = old.split("\n")
        news = [line.replace("\n", " ").strip() for line in new.split("\n", len(olds) - 1)]
        # The parser takes no-break spaces off a paragraph's start, even whole lines of them.
        first = next(number for number in range(token.map[0], len(lines)) if olds[0].strip() in lines[number])
        for number, (was, now) in enumerate(zip(map(str.strip, olds), news, strict=True), start=first):
            line = lines[number]
            at = line.find(was, done.get(number, 0)) if is_cell else line.rfind(was)
            lines[number], done[number] = line[:at] + now + line[at + len(was) :], at + len(now)
    return "\n".join(lines)


def _parser() -> MarkdownIt:
    parser = markdown_parser(inline=False, move_to_end=False)
    # Inline text is parsed later, with each step noted and its tokens left where they were.
    parser.disable(["inline", "text_join", "fragments_join"])
    parser.inline.ruler.before("text", "note_step", _note_step)
    return parser


def _note_step(state: StateInline, silent: bool) -> bool:
    """A rule that matches nothing. Tokens do not say where they were in the source, so this does."""
    if not silent and state.src is state.env["source"]:
        state.env["steps"].append((state.pos, state.posMax, len(state.tokens)))
    return False


def _flush_left(content: str) -> str:
    return "\n".join(line.lstrip() for line in content.split("\n"))


def _pieces(content: str, parser: MarkdownIt, env: dict[str, Any]) -> Iterator[Piece]:
    label = _LABEL.match(content)
    assert label
    opening, source, closing = label.groups()
    env |= {"source": source, "steps": []}
    tokens = parser.inline.parse(source, parser, env, [])
    yield Piece(opening, Kind.BREAK)
    link_start, in_code = 0, False
    for (start, limit, first), (end, _, last) in pairwise([*env["steps"], (len(source), 0, len(tokens))]):
        # The last step in a link's text is followed by its address.
        own, address = source[start : min(end, limit)], source[min(end, limit) : end]
        made = [token for token in tokens[first:last] if token.type not in ("text", "link_close")]
        if tag := _CODE_TAG.match(own):
            in_code = not tag[1]
        if in_code or tag:
            yield Piece(own, Kind.THING)
        elif made and made[0].type == "text_special" and _is_inside_a_word(source, start, end, made[0]):
            sign = made[0].content
            yield Piece(sign if sign.isalpha() or sign in "'’-" else own)
        else:
            yield from _step(own, made[0]) if made else [Piece(own)]
        link_start = end if made and made[0].type == "link_open" else link_start
        if address in ("]", "][]"):  # The text was the reference's name too.
            address = f"][{' '.join(source[link_start:limit].split())}]"
        if address:
            yield Piece(address, Kind.MARKUP)
    yield Piece(closing, Kind.BREAK)


def _is_inside_a_word(source: str, start: int, end: int, sign: Token) -> bool:
    beside = source[start - 1 : start], source[end : end + 1]
    return all(map(str.isalnum, beside)) and not sign.content.isspace()


def _with_codes_whole(pieces: Iterable[Piece]) -> list[Piece]:
    """A word with an escaped sign in it, such as `user\\_name`, is no word of the language."""
    found: list[Piece] = []
    for kind, run in groupby(pieces, lambda piece: piece.kind):
        if kind is Kind.TEXT:
            found += map(Piece, _ESCAPED_WORD.split(joined(run)), cycle((Kind.TEXT, Kind.THING)))
        else:
            found += run
    return found


def _step(source: str, token: Token) -> list[Piece]:
    if token.type == "softbreak":
        return [Piece(source)]
    if token.type == "hardbreak" or source.lower().startswith("<br"):
        return [Piece(source, Kind.BREAK)]
    if token.type == "code_inline" or token.markup == "autolink":
        return [Piece(source, Kind.THING)]
    if token.type == "image" and (image := _IMAGE.fullmatch(source)):
        return [Piece(image[1], Kind.BREAK), Piece(image[2]), Piece(image[3], Kind.BREAK)]
    if token.type == "text_special" and token.content.isalpha():
        return [Piece(token.content)]
    return [Piece(source, Kind.SPACE if token.content.isspace() else Kind.MARKUP)]


def _written(pieces: list[Piece], source: list[Piece]) -> str:
    """Signs that the model added must not become markup."""
    had = joined(piece for piece in source if piece.kind is Kind.TEXT)
    escapes = {ord(sign): f"\\{sign}" for sign in _SPECIAL if sign not in had}
    return "".join(text.translate(escapes) if kind is Kind.TEXT else text for text, kind in pieces)
