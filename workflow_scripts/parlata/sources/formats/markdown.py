"""Markdown, with its usual extensions: tables, footnotes and front matter."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.html import parse_html, part_of
from parlata.sources.formats.limits import read_whole
from parlata.sources.formats.tree import TreeReader
from parlata.sources.paragraphs import Paragraph

_MAX_NESTING = 100


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    parser = markdown_parser()
    html = parser.renderer.render(parse_markdown(parser, read_whole(path), {}, path), parser.options, {})
    yield from TreeReader(part_of, notes).read(parse_html(html, path))


def markdown_parser(**footnotes: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    return parser.use(front_matter_plugin).use(footnote_plugin, **footnotes)


def parse_markdown(parser: MarkdownIt, text: str, env: dict[str, Any], path: Path) -> list[Token]:
    tokens = parser.parse(text, env)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):  # The parser drops what lies deeper.
        raise ParlataError(f"{path} nests {_MAX_NESTING} levels deep, which is past the limit.")
    return tokens
