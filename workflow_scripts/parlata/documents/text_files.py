"""Read a text file so that it can be written back with the line ends and the byte-order mark that it had."""

import codecs
from collections.abc import Callable
from pathlib import Path

from parlata.io.files import read_lines
from parlata.sources.formats.limits import read_bytes


def rewritten(path: Path, change: Callable[[str], str]) -> bytes:
    """`change` sees only line feeds."""
    content = read_bytes(path)
    text = change("".join(f"{line}\n" for line in read_lines(path)))
    text = text.replace("\n", "\r\n") if b"\r\n" in content else text
    return text.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8")
