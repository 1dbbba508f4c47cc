"""Web pages and fragments. All but the text stays as it was written, which a tree of elements would not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape, unescape
from html.parser import HTMLParser
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode, read_bom

from parlata.documents.passages import Kind, Piece, Translator
from parlata.sources.formats.html import decoded
from parlata.sources.formats.limits import read_bytes

_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font", "i", "img", "ins"),
    *("mark", "q", "ruby", "s", "small", "span", "strike", "strong", "time", "u", "wbr"),
}
_EMPTY = {"img", "input", "meta", "br", "hr", "wbr"}
# Elements whose content is not translated.
_KEPT = {
    **dict.fromkeys(["code", "kbd", "samp", "tt", "var", "math"], Kind.THING),
    **dict.fromkeys(["sup", "sub", "rt", "rp", "svg"], Kind.MARKUP),
    **dict.fromkeys(["script", "style", "pre", "textarea"], Kind.BREAK),
}
_ATTRIBUTE = re.compile(r"""(\s([^\s=<>]+)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""")
_ODD_SECTION = re.compile(r"<!\[(?!CDATA\[)")  # A browser takes it for a comment.
_READ_ATTRIBUTES = {"alt", "title", "placeholder", "aria-label"}
_READ_META = {"description", "og:title", "og:description"}


class _Token(NamedTuple):
    start: int
    name: str  # An element's, with a slash if it ends. Text has none, and comments and the like have "!".
    attributes: dict[str, str | None]


class _Tokenizer(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tokens: list[_Token] = []
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.feed(_ODD_SECTION.sub("<!x", text))
        # A tag or a comment that never ends takes the rest of the page, as it does in a browser.
        self._add("!" if self.rawdata.startswith("<") else "")

    def _add(self, name: str, attributes: dict[str, str | None] | None = None) -> None:
        line, column = self.getpos()
        self.tokens.append(_Token(self._lines[line - 1] + column, name, attributes or {}))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(tag, dict(attrs))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(f"{tag}/", dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self._add(f"/{tag}")

    def handle_data(self, data: str) -> None:
        self._add("")

    def handle_comment(self, data: str) -> None:
        self._add("!")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def translated(path: Path, translator: Translator) -> bytes:
    content = read_bytes(path)
    (page,) = translated_html([decoded(content, path)], translator)
    encoding, _ = html_to_unicode(None, content)
    return (read_bom(content)[1] or b"") + page.encode(encoding, "xmlcharrefreplace")


def translated_html(pages: list[str], translator: Translator) -> list[str]:
    tokenized = [list(_with_source(page)) for page in pages]
    values = [value for page in tokenized for token, _ in page for value in _read_values(token).values()]
    said = dict(zip(values, translator.texts(values), strict=True))
    parts = translator.pieces([_pieces(page, said, translator.target_tag) for page in tokenized])
    return ["".join(_escaped(text) if kind is Kind.TEXT else text for text, kind in part) for part in parts]


def _escaped(text: str) -> str:
    return escape(text, quote=False).replace("\xa0", "&#160;")


def _with_source(page: str) -> Iterator[tuple[_Token, str]]:
    tokens = [_Token(0, "!", {}), *_Tokenizer(page).tokens, _Token(len(page), "", {})]
    return ((token, page[token.start : following.start]) for token, following in pairwise(tokens))


def _is_marked_to_keep(token: _Token) -> bool:
    return token.attributes.get("translate") == "no" or "notranslate" in (token.attributes.get("class") or "")


def _read_values(token: _Token) -> dict[str, str]:
    """The attributes that a person reads."""
    given = token.attributes
    names = _READ_ATTRIBUTES | (
        {"content"} if given.get("name", given.get("property")) in _READ_META else set()
    )
    names |= {"value"} if given.get("type") in ("submit", "button", "reset") else set()
    return (
        {}
        if _is_marked_to_keep(token)
        else {key: text for key, text in given.items() if key in names and text}
    )


def _pieces(tokens: list[tuple[_Token, str]], said: dict[str, str], language: str) -> Iterator[Piece]:
    at, last, ends = 0, "", _ends([token.name for token, _ in tokens])
    while at < len(tokens):
        token, source = tokens[at]
        name = token.name.strip("/")
        kind = Kind.MARKUP if name in _INLINE or name in ("!", "sup", "sub") else Kind.BREAK
        is_kept = token.name in _KEPT or _is_marked_to_keep(token)
        if is_kept and name not in ("html", "body") and (end := ends.get(at)):
            kind = _KEPT.get(name, Kind.THING if name in _INLINE else Kind.BREAK)
            yield Piece("".join(source for _, source in tokens[at:end]), kind)
            at, last = end, name
            continue
        if not name:
            yield Piece("\n".join(unescape(line).replace("\n", " ") for line in source.split("\n")))
        else:
            changes = {key: said[text] for key, text in _read_values(token).items()}
            changes |= {"lang": language, "xml:lang": language} if name in ("html", "body") else {}
            is_menu = (last, token.name) == ("/a", "a")
            yield Piece(_with_values(source, changes), Kind.BREAK if is_menu else kind)
        at, last = at + 1, token.name if name or source.strip() else last


def _ends(names: list[str]) -> dict[int, int]:
    """Where each element's tokens end. One with no end tag, as a paragraph may be, ends at the next block."""
    ends: dict[int, int] = {}
    block = len(names)
    for at in reversed(range(len(names))):
        if names[at] not in _EMPTY and names[at][:1].isalpha() and not names[at].endswith("/"):
            ends[at] = block
        block = block if names[at].strip("/") in _INLINE or not names[at] else at
    unclosed: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        if at in ends:
            unclosed[name].append(at)
        elif name.startswith("/") and unclosed[name[1:]]:
            ends[unclosed[name[1:]].pop()] = at + 1
    return ends


def _with_values(tag: str, values: dict[str, str]) -> str:
    def changed(found: re.Match[str]) -> str:
        name = found[2].lower()
        return f'{found[1]}"{escape(values[name])}"' if name in values else found[0]

    return _ATTRIBUTE.sub(changed, tag) if values else tag
