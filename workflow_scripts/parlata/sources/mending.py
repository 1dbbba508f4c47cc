"""Undo what earlier programs did to a text: HTML entities, and UTF-8 that was read as another encoding."""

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


def mended(text: str, notes: Notes) -> str:
    """The tidy text. Mending comes first, because tidying removes characters that mojibake is made of."""
    has_entity = "&" in text and _ENTITY.search(text)
    if has_entity or "\x1b" in text or (not text.isascii() and _SUSPECT.search(text)):
        fixed = "Â ".join(fix_text(part, _FIXES) for part in _A_CIRCUMFLEX.split(text))
        if fixed != text:
            notes.count("texts mended", "HTML entities" if has_entity else "mojibake")
            text = fixed
    return tidy(text)
