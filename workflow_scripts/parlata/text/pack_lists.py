"""The word lists of language packs: one entry a line, and `#` lines for comments."""

from parlata.io.files import read_lines
from parlata.text.languages import language
from parlata.text.packs import pack_files
from parlata.text.tidy import tidy


def pack_entries(code: str, name: str) -> list[str]:
    """The entries of the language's file `name` or, if it has none, of its nearest relative's."""
    for own in (code, *language(code).relatives):
        if paths := pack_files(own, name):
            return [line for line in map(tidy, read_lines(paths[-1])) if line and not line.startswith("#")]
    return []
