"""Cut what is never prose out of wikitext before it is parsed, in the order MediaWiki itself does.

The parser mistakes these parts for text when they are malformed, and spends most of its time on them.
"""

import re

from parlata.sources.wikipedia.render import HOLE
from parlata.text.keys import folded

_NOTES = "ref|references|templatestyles|indicator|includeonly|section"
_FIGURES = "gallery|timeline|imagemap|graph|mapframe|score|inputbox|categorytree|pre"
_FORMULAS = "math|chem|ce|hiero|source|syntaxhighlight|maplink"
_OPENING = re.compile(rf"<(?:!--|(?:({_NOTES})|({_FIGURES})|({_FORMULAS}))\b[^<>]*>)", re.IGNORECASE)
_TABLE_EDGE = re.compile(r"\n[ :]*(?:(\{\|)|\|\}(?!\}))")
_HEADING = re.compile(r"\n(=+)([^\n]*)=[ \t]*(?=\n)")
# A link with no prefix, no markup inside, and nothing at its edges that could turn into markup.
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}<>|:\n]++\|)?(\w[^\[\]{}<>|:=\n]*+)(?<!')\]\]")
# MediaWiki shows a `<` that opens no tag as text. The parser would search for its end, and cannot be
# interrupted while it does.
_STRAY_BRACKET = re.compile(r"<(?!/?[A-Za-z][^<>]{0,1000}+>)")
_SWITCH = re.compile(r"__[^\W\d_a-z]+(?:_[^\W\d_a-z]+)*__")


def prune(text: str) -> str:
    """Without comments, notes, figures, tables and switches; a formula leaves a hole."""
    text = _without_tables(_without_tags(f"\n{text}\n"))
    return _STRAY_BRACKET.sub("&lt;", _SWITCH.sub("", text))


def unlink(text: str) -> str:
    """Plain links as their labels. They are most of what the parser would have to build."""
    return _PLAIN_LINK.sub(lambda link: link[1], text)


def prose_sections(text: str, end_sections: frozenset[str]) -> str:
    """The text without its headings, and without the `end_sections` and their subsections."""
    prose = []
    start, ending_level = 0, 0
    for heading in _HEADING.finditer(text):
        if not ending_level:
            prose.append(text[start : heading.start()])
        start, level = heading.end(), len(heading[1])
        if not ending_level or level <= ending_level:
            ending_level = level if folded(heading[2]) in end_sections else 0
    return "\n\n".join(prose if ending_level else [*prose, text[start:]])


def _without_tags(text: str) -> str:
    kept, position = [], 0
    never_closed = set()
    while opening := _OPENING.search(text, position):
        note, figure, formula = opening.groups()
        before = text[position : opening.start()]
        kept.append(before.rstrip(" ") if note else before)
        name, position = (note or figure or formula or "").lower(), opening.end()
        if not name:
            position = end + 3 if (end := text.find("-->", position)) >= 0 else len(text)
        elif not opening[0].endswith("/>"):
            closing = (
                None if name in never_closed else re.compile(rf"(?i)</{name}\s*>").search(text, position)
            )
            if closing:
                position = closing.end()
            else:  # Nothing tells where its content stops, so the rest of the line goes.
                never_closed.add(name)
                position = text.index("\n", position)
                kept.append(HOLE)
        if note and before.endswith(" ") and text[position : position + 1].isalnum():
            kept.append(" ")
        kept.append(HOLE if formula else "\n\n" if figure else "")
    return "".join([*kept, text[position:]])


def _without_tables(text: str) -> str:
    kept, start, depth = [], 0, 0
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1]:
            if not depth:
                kept.append(text[start : edge.start()])
            depth += 1
        elif depth:
            depth, start = depth - 1, edge.end()
    if depth:  # A template closes it, or nothing does: the next heading is the first safe place.
        heading = _HEADING.search(text, text.rindex("{|"))
        start = heading.start() if heading else len(text)
    return "\n\n".join([*kept, text[start:]])
