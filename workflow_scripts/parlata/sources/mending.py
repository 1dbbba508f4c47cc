"""Undo what earlier programs did to a text: HTML tags and entities, and UTF-8 read as another encoding."""

import re

from ftfy import TextFixerConfig, fix_text
from ftfy.chardata import CHARMAP_ENCODINGS

from parlata.io.notes import Notes
from parlata.text.tidy import tidy

# Quotes, ligatures and widths are the writer's, so they stay.
_FIXES = TextFixerConfig(
    unescape_html=True,
    uncurl_quotes=False,
    fix_latin_ligatures=False,
    fix_character_width=False,
    fix_line_breaks=False,
    remove_control_chars=False,
    normalization=None,
    explain=False,
)
_ENTITY = re.compile(r"&#?\w+;")
# ftfy is slow, so it gets only texts with what could be two bytes of one UTF-8 letter, read apart.
_FIRST, _NEXT = (
    "".join(bytes(values).decode(encoding) for encoding in CHARMAP_ENCODINGS)
    for values in (range(0xC2, 0xF5), range(0x80, 0xC0))
)
_SUSPECT = re.compile(rf"[{_FIRST}\x80-\x9f](?:[{_NEXT}]|(?<=[\x80-\x9f])|(?<=Ã) )")
# ftfy takes this for a damaged space, but it is a word in Sicilian, Welsh and other languages.
_A_CIRCUMFLEX = re.compile(r"(?<![^\s\"'(«“‘])Â ")
_TAG = re.compile(
    r"<(?P<closes>/)?(?P<name>[A-Za-z_][\w:.-]*+)"
    r"(?:(?P<attributes>\s++[\w:-]++=[^<>]*+)|(?P<rest>\s[^<>]*+|/))?>"
)
_BREAKS = {"br", "p", "li", "hr", "div", "tr", "td"}


def mended(text: str, notes: Notes) -> str:
    """The tidy text. Mending comes first, because tidying removes characters that mojibake is made of."""
    has_entity = "&" in text and _ENTITY.search(text)
    if has_entity or "\x1b" in text or (not text.isascii() and _SUSPECT.search(text)):
        fixed = "Â ".join(fix_text(part, _FIXES) for part in _A_CIRCUMFLEX.split(text))
        if fixed != text:
            notes.count("texts mended", "HTML entities" if has_entity else "mojibake")
            text = fixed
    return tidy(text)


def without_tags(text: str, notes: Notes) -> str:
    """For a tidy text whose format has no markup of its own, such as a table's cell."""

    def replacement(tag: re.Match[str]) -> str:
        name, rest = tag["name"].lower(), (tag["rest"] or "").strip()
        # Words in angle brackets that nothing closes, as in `-Xmx<size>`, are shown to the reader.
        is_closed = tag["closes"] or rest.endswith("/") or f"</{tag['name']}>" in text
        if is_closed or tag["attributes"] or (not rest and name in (*_BREAKS, "html")):
            return " " * (name in _BREAKS)
        return tag[0]

    if "<" not in text or (plain := _TAG.sub(replacement, text)) == text:
        return text
    notes.count("texts mended", "markup")
    return tidy(plain)
