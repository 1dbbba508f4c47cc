"""The one form that all text takes on its way in."""

import re
import unicodedata

# Control characters that are not white space, zero-width spaces and byte-order marks.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u2060\ufeff]")


def tidy(text: str) -> str:
    """The text as printed, in NFC, on one line and with single spaces."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
