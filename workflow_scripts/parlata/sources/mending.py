"""Undo what earlier programs did to a text: HTML entities, and UTF-8 that was read as another encoding."""

import re

from ftfy import TextFixerConfig, fix_text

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
# Mojibake turns one letter into two or more. Most texts have no such run, and ftfy is slow.
_SUSPECT = re.compile(r"[^\x00-\x7f](?:[^\x00-\x7f]|(?<=[\x80-\x9f])|(?<=Ã) )")
# ftfy takes this for a damaged space, but it is a word in Sicilian, Welsh and other languages.
_A_CIRCUMFLEX = re.compile(r"(?<![^\s\"'(«“‘])Â ")


def mended(text: str, notes: Notes) -> str:
    """The tidy text. Mending comes first, because tidying removes characters that mojibake is made of."""
    has_entity = "&" in text and _ENTITY.search(text)
    if has_entity or (not text.isascii() and _SUSPECT.search(text)):
        fixed = "Â ".join(fix_text(part, _FIXES) for part in _A_CIRCUMFLEX.split(text))
        if fixed != text:
            notes.count("texts mended", "HTML entities" if has_entity else "mojibake")
            text = fixed
    return tidy(text)
