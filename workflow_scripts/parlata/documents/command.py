"""`parlata translate`: a document, or lines of text, through a finished model."""

import argparse
import logging
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from parlata.config.base import LANGUAGE
from parlata.documents.kinds import writer_for
from parlata.documents.model import Model
from parlata.documents.passages import Translator
from parlata.errors import ParlataError
from parlata.io.files import plain_suffix, read_lines, written_aside
from parlata.io.tables import Languages
from parlata.runtime.progress import progress

_LINES_AT_ONCE = 2000


def main(arguments: list[str]) -> None:
    given = _parser().parse_intermixed_args(arguments)
    logging.basicConfig(format="%(message)s")
    try:
        _check_output(given.file, given.output)
        writer = given.file and writer_for(given.file)
        model = Model(given.model, given.beam)
        translator = model.translator(given.direction)
        _warn_if_untrained(model, given.direction)
        chunks = [writer(given.file, translator)] if writer else _lines(given.file, translator)
        if given.output:
            with written_aside(given.output) as aside, aside.open("wb") as file:
                file.writelines(chunks)
        else:
            for chunk in chunks:
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
    except ParlataError as error:
        sys.exit(f"Error: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "parlata translate",
        description="Translate Markdown, HTML, DOCX, subtitles or PO into a file of the same kind. "
        "Any other text gives one line for each line.",
    )
    parser.add_argument("model", type=Path, help="a model's folder, such as results/LANGUAGE/models/small")
    parser.add_argument("direction", type=_direction, help="two language codes with a hyphen between them")
    parser.add_argument("file", type=Path, nargs="?", help="by default, lines from standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")
    parser.add_argument(
        "--beam", type=int, choices=range(1, 33), metavar="N", help="default: 4, or an export's own"
    )
    return parser


def _check_output(file: Path | None, output: Path | None) -> None:
    if output and output.is_dir():
        raise ParlataError(f"{output} is a folder. Name the file to write.")
    if file and output and file.exists() and output.exists() and output.samefile(file):
        raise ParlataError(f"{output} is the file to translate. Give the translation another name.")
    if file and not output and plain_suffix(file) == ".docx" and sys.stdout.isatty():
        raise ParlataError("A Word document cannot be shown here. Name a file for it with --output.")


def _lines(file: Path | None, translator: Translator) -> Iterator[bytes]:
    at_once = 1 if not file and sys.stdin.isatty() else _LINES_AT_ONCE
    lines = iter(progress(read_lines(file or Path("-")), "Lines", disable=at_once == 1))
    while chunk := list(islice(lines, at_once)):
        yield "".join(f"{line}\n" for line in translator.plain(chunk)).encode()


def _warn_if_untrained(model: Model, direction: Languages) -> None:
    trained = model.trained_directions
    if trained and direction not in trained and not model.record.get("base"):
        names = ", ".join(sorted(map("-".join, trained)))
        logging.warning("The model was trained on %s, and not on %s.", names, "-".join(direction))


def _direction(given: str) -> Languages:
    if not (found := re.fullmatch(f"({LANGUAGE})-({LANGUAGE})", given)):
        raise argparse.ArgumentTypeError(f"'{given}' is not of the form SOURCE-TARGET")
    return found[1], found[2]
