"""Which script a text is in, and how much its characters say."""

from collections import Counter
from collections.abc import Iterable

from fontTools import unicodedata

from parlata.text.memo import Memo

# About how many letters of an alphabet one character stands for, by ISO 15924 code.
_LETTERS_EACH = dict.fromkeys(("Hani", "Yiii"), 3) | dict.fromkeys(
    ("Hira", "Kana", "Hang", "Ethi", "Cher", "Cans", "Vaii"), 2
)
_JAPANESE = ("Hira", "Kana")
_SHARED = ("Zyyy", "Zinh", "Zzzz")  # Digits, punctuation and accents.
_KANA_IN_JAPANESE = 0.1  # Of its characters, at least.


def _script(code: int) -> str:
    script: str = unicodedata.script(chr(code))
    return "" if script in _SHARED else f"{script} " * _LETTERS_EACH.get(script, 1)


def _stretch(code: int) -> str:
    if code == 0x200B:
        return ""
    is_jamo = 0x1100 <= code <= 0x11FF  # A single letter of a Korean syllable.
    return chr(code) * (1 if is_jamo else _LETTERS_EACH.get(unicodedata.script(chr(code)), 1))


_SCRIPTS, _STRETCHED = Memo(_script), Memo(_stretch)  # Tables for `str.translate`.


def stretched(text: str) -> str:
    """Each character once for every letter that it stands for, so that lengths compare across scripts."""
    return text if text.isascii() else text.translate(_STRETCHED)


def main_script(text: str) -> str:
    """The ISO 15924 code of the script that most of the text is in, or "". Kana count as `Hani`."""
    if text.isascii():
        return "Latn" if text.lower() != text.upper() else ""
    counts = Counter(text.translate(_SCRIPTS).split())
    for kana in _JAPANESE:
        counts["Hani"] += counts.pop(kana, 0)
    return max(+counts, key=counts.__getitem__, default="")


def writing_system(texts: Iterable[str]) -> str:
    """The main script as language tokens name it: for Han characters, `Hans`, `Hant` or `Jpan`."""
    text = "".join(texts)
    if (script := main_script(text)) != "Hani":
        return script
    if sum(unicodedata.script(one) in _JAPANESE for one in text) > _KANA_IN_JAPANESE * len(text):
        return "Jpan"
    # Each of the two old national encodings holds one kind of character.
    simplified, traditional = (text.encode(name, "replace").count(b"?") for name in ("gb2312", "big5"))
    return "Hans" if simplified <= traditional else "Hant"
