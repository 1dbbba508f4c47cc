"""`parlata translate`: a file or standard input through a finished model."""

import argparse
import logging
import re
import sys
from itertools import islice
from pathlib import Path

from snakemake.utils import available_cpu_count

from parlata.config.base import LANGUAGE
from parlata.errors import ParlataError
from parlata.io.files import read_json, read_lines
from parlata.io.tables import Languages
from parlata.models.decoder import Decoder
from parlata.models.vocabulary import RECORD
from parlata.runtime.progress import progress

_LINES_AT_ONCE = 2000


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("parlata translate", description="Write one line for each line in.")
    parser.add_argument("model", type=Path, help="a model's folder, such as results/LANGUAGE/models/small")
    parser.add_argument("direction", type=_direction, help="two language codes with a hyphen between them")
    parser.add_argument("file", type=Path, nargs="?", help="UTF-8 text; by default, standard input")
    parser.add_argument("--beam", type=int, default=4, choices=range(1, 33), metavar="N", help="default: 4")
    given = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    at_once = 1 if not given.file and sys.stdin.isatty() else _LINES_AT_ONCE
    try:
        decoder = Decoder(given.model, available_cpu_count())
        decoder.translate([], given.direction, given.beam)
        _warn_if_untrained(given.model, "-".join(given.direction))
        lines = iter(progress(read_lines(given.file or Path("-")), "Lines", disable=at_once == 1))
        while chunk := list(islice(lines, at_once)):
            translations = decoder.translate(chunk, given.direction, given.beam)
            sys.stdout.buffer.write("".join(f"{line}\n" for line in translations).encode())
            sys.stdout.flush()
    except ParlataError as error:
        sys.exit(f"Error: {error}")


def _warn_if_untrained(model: Path, direction: str) -> None:
    record = read_json(model / RECORD)
    trained = {count["direction"] for stage in record["stages"] for count in stage.get("data", ())}
    if trained and direction not in trained and not record["base"]:
        logging.warning("The model was trained on %s, and not on %s.", ", ".join(sorted(trained)), direction)


def _direction(given: str) -> Languages:
    if not (found := re.fullmatch(f"({LANGUAGE})-({LANGUAGE})", given)):
        raise argparse.ArgumentTypeError(f"'{given}' is not of the form SOURCE-TARGET")
    return found[1], found[2]
