"""A release's file formats, written a row at a time."""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO
from xml.sax.saxutils import escape

from parlata.text.languages import language

_FORMULA = re.compile(r"\s*[=+@-]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_TMX_OPENING = """\
<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="Parlata" creationtoolversion="{version}" segtype="sentence" o-tmf="Parlata" \
adminlang="en" srclang="*all*" datatype="plaintext"/>
<body>"""


class Files(ExitStack):
    """Each file of the folder is made when its first line comes, so that none is empty."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._open: dict[str, TextIO] = {}
        self._rows: dict[str, Callable[[Sequence[Any]], None]] = {}

    def line(self, name: str, text: str) -> None:
        self._file(name).write(f"{text}\n")

    def record(self, name: str, record: dict[str, Any]) -> None:
        self.line(name, json.dumps(record, ensure_ascii=False))

    def row(self, name: str, header: Sequence[str], cells: Sequence[Any]) -> None:
        """An apostrophe goes before text that a spreadsheet program would run as a formula."""
        if name not in self._rows:
            self._rows[name] = csv.writer(self._file(name), lineterminator="\n").writerow
            self._rows[name](header)
        self._rows[name]([f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in cells])

    def unit(self, name: str, id: str, texts: Mapping[str, str], properties: Mapping[str, str]) -> None:
        """A translation unit of a TMX file. `texts` are by language."""
        if name not in self._open:
            self.line(name, _TMX_OPENING.format(version=version("parlata")))
            self.callback(self.line, name, "</body>\n</tmx>")
        about = (f'<prop type="x-{key}">{_xml(value)}</prop>' for key, value in properties.items() if value)
        sides = (
            f'<tuv xml:lang="{language(code).short_code}"><seg>{_xml(text)}</seg></tuv>'
            for code, text in texts.items()
        )
        self.line(name, "".join([f'<tu tuid="{id}">', *about, *sides, "</tu>"]))

    def _file(self, name: str) -> TextIO:
        if name not in self._open:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._open[name] = self.enter_context(
                (self._folder / name).open("w", encoding="utf-8", newline="")
            )
        return self._open[name]


def _xml(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
