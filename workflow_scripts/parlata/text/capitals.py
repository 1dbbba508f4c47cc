"""Text in capitals, which a model has seldom read, as it would be in a book."""

from collections.abc import Callable

import regex

_WORD = r"(?<![\p{L}\p{M}])\p{Lu}[\p{Lu}\p{M}]*+(?!\p{L})"
_RUN = regex.compile(rf"{_WORD}(?:[^\p{{L}}]+{_WORD})*")
# Shorter or broken runs among other words are acronyms.
_SHOUTED = regex.compile(r"\p{Lu}{7}|\p{Lu}{2}[ '’]\p{Lu}+[ '’]\p{Lu}{2}|\p{Lu}{4} \p{Lu}{4}")
_LETTERS = regex.compile(r"\p{Lu}[\p{Lu}\p{M}]*")
_ROMAN = regex.compile(r"X[IVX]+|I[IVX]+|VI{2,}")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?…]\W* )\W*")
_CHEROKEE = regex.compile(r"\p{Cherokee}")
_FEWEST_LETTERS = 4


def capital_runs(text: str) -> list[tuple[int, int]]:
    """Where the text is in capitals for emphasis or as a heading."""
    if _CHEROKEE.search(text):  # Its everyday letters are capitals to Unicode.
        return []
    is_whole = text.isupper() and sum(map(str.isupper, text)) >= _FEWEST_LETTERS
    return [run.span() for run in _RUN.finditer(text) if is_whole or _SHOUTED.search(run[0])]


def in_lower_case(text: str, runs: list[tuple[int, int]], is_name: Callable[[str], bool]) -> str:
    """The runs in lower case, but for names and the first word of a sentence. No character moves."""
    cells = list(text)
    for start, end in runs:
        for word in _LETTERS.finditer(text, start, end):
            lower = word[0].replace("İ", "i").lower()
            if _SENTENCE_START.match(text, 0, word.start()) or is_name(lower):
                lower = word[0][0] + lower[1:]
            if not _ROMAN.fullmatch(word[0]):
                cells[word.start() : word.end()] = lower
    return "".join(cells)
