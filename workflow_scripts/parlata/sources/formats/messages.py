"""Take out of a program's messages what its user never sees: inline markup and menu accelerators."""

import re
from typing import Any

from parlata.io.notes import Notes
from parlata.sources.formats.xml import local_name
from parlata.sources.mending import mended, without_tags

_MARKER = re.compile(r"[_&](?=[^\W_])|&(?=\.\.\.|…)|~(?=[^\W\d_])")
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
    first, second = (_IN_BRACKETS.sub("", without_tags(one, notes)) for one in texts)
    shown = _without_accelerator(first, second), _without_accelerator(second, first)
    if shown != (first, second) or _IN_BRACKETS.search(both):
        notes.count("texts mended", "menu accelerators")
    return shown


def _without_accelerator(text: str, other: str) -> str:
    at = find_accelerator(text, other)
    return text if at is None else text[:at] + text[at + 1 :]


def find_accelerator(text: str, translation: str = "") -> int | None:
    """Where a label has its one marker, as `Mo_ve` and `&About` do. Not so `user_id`, `R&D` or `&amp;`."""
    markers = list(_MARKER.finditer(text))
    if len(markers) != 1 or text.count(sign := markers[0][0]) > 1 + text.count(f" {sign} "):
        return None
    before, after = text[: markers[0].start()], text[markers[0].end() :]
    head, tail = re.split(r"\W", before)[-1], re.split(r"\W", after)[0]
    is_label = not before or len(text.split()) <= _LONGEST_LABEL
    is_code = re.search(r"[%{/$@*]\S*$", before) or (sign == "&" and after.startswith(f"{tail};"))
    is_repeated = f"{head}{sign}{tail}" in re.findall(r"[\w&~]+", translation)
    is_name = (head.isdigit() and tail.isdigit()) or (
        head[-1:].isalpha() and (is_repeated or (head + tail[:2]).isupper())
    )
    if not is_label or is_code or is_name:
        return None
    # Inside a word in lower case it is more often a name's, so the translation must be a label too.
    if head.islower() and not (text[0].isupper() and translation[:1].isupper()):
        return len(before) if find_accelerator(translation) is not None else None
    return len(before)
