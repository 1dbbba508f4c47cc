"""Take out of a program's messages what its user never sees: inline markup and menu accelerators."""

import re
from typing import Any

from parlata.io.notes import Notes
from parlata.sources.formats.xml import local_name
from parlata.sources.mending import mended
from parlata.text.tidy import tidy

_TAG = re.compile(
    r"<(?P<closes>/)?(?P<name>[A-Za-z_][\w:.-]*)(?P<attributes>\s[^<>]*=[^<>]*)?\s*(?P<empty>/)?>"
)
_BREAKS = {"br", "p", "li", "hr", "div", "tr", "td"}
_ACCELERATOR = re.compile(r"[_&](?=[^\W_])|&(?=\.\.\.|…)|~(?=[^\W\d_])")
_IN_BRACKETS = re.compile(r" ?\([_&~][A-Za-z0-9]\)")  # As in 開く(_O).
_LONGEST_LABEL = 10  # Words.
# Elements of TMX and XLIFF that hold the original file's codes, and not text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}


def segment_text(element: Any) -> str:
    """The text of a TMX or XLIFF segment."""
    parts = [element.text or ""]
    for child in element:
        if local_name(child) not in _CODES:
            parts.append(segment_text(child))
        is_break = child.get("ctype", child.get("type")) == "lb" or "<br" in (child.text or "")
        parts += [" " * is_break, child.tail or ""]
    return "".join(parts)


def as_shown(text: str, translation: str, notes: Notes) -> tuple[str, str]:
    """Both sides, mended and tidy. Placeholders such as `%s` stay, since a translator must keep them."""
    texts = mended(text, notes), mended(translation, notes)
    both = texts[0] + texts[1]
    if not ("<" in both or "_" in both or "&" in both or "~" in both):
        return texts
    plain = _without_tags(texts[0]), _without_tags(texts[1])
    shown = _without_accelerator(*plain), _without_accelerator(*plain[::-1])
    if plain != texts:
        notes.count("texts mended", "markup")
    if shown != plain:
        notes.count("texts mended", "menu accelerators")
    return shown


def _without_tags(text: str) -> str:
    def replacement(tag: re.Match[str]) -> str:
        if tag["name"].lower() in _BREAKS:
            return " "
        # A name in angle brackets that is never closed, as in `-Xmx<size>`, is shown to the user.
        is_markup = tag["closes"] or tag["attributes"] or tag["empty"] or f"</{tag['name']}>" in text
        return "" if is_markup or tag["name"].lower() == "html" else tag[0]

    return tidy(_TAG.sub(replacement, text))


def _without_accelerator(text: str, other: str) -> str:
    """A label has one marker. Inside a word, it may instead belong to a name such as `user_id` or `R&D`."""
    text = _IN_BRACKETS.sub("", text)
    markers = list(_ACCELERATOR.finditer(text))
    if len(markers) != 1 or text.count(markers[0][0]) > 1 + text.count(f" {markers[0][0]} "):
        return text
    before, after = text[: markers[0].start()], text[markers[0].end() :]
    head, tail = re.split(r"\W", before)[-1], re.split(r"\W", after)[0]
    is_name = head[-1:].isalpha() and (f"{head}{markers[0][0]}{tail}" in other or (head + tail).isupper())
    is_label = (not before or len(text.split()) <= _LONGEST_LABEL) and not re.search(r"[%{/$@]\S*$", before)
    return before + after if is_label and not is_name else text
