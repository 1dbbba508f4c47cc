"""The word lists of language packs: one entry a line, and `#` lines for comments."""

from parlata.files import read_lines
from parlata.text.languages import language


def pack_entries(code: str, name: str) -> list[str]:
    """The entries of the language's file `name` or, if it has none, of its nearest relative's."""
    for own in (code, *language(code).relatives):
        if (path := language(own).pack / name).exists():
            return [line.strip() for line in read_lines(path) if line.strip() and not line.startswith("#")]
    return []
