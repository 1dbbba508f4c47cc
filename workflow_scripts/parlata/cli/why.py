"""`parlata why`: say where a text came from, and what became of it."""

import argparse
import shlex
import sys
from pathlib import Path

from parlata import ROOT
from parlata.cli.project import add_project_options, in_project, project_options, read_config
from parlata.config.project import Config
from parlata.errors import ParlataError
from parlata.planning.corpora import Corpora
from parlata.text.keys import folded
from parlata.why.advice import Project
from parlata.why.answer import answer


def main(arguments: list[str]) -> bool:
    """Whether the text was found."""
    parser = argparse.ArgumentParser(
        prog="parlata why",
        description="Find a sentence in the results. Say where it came from, what became of it, and which "
        "row in the table of corrections would change that.",
    )
    parser.add_argument(
        "text",
        nargs="+",
        metavar="TEXT",
        help="a few words in either language; case, accents, punctuation and a typo do not matter",
    )
    add_project_options(parser)
    asked = parser.parse_args(arguments)
    if not folded(text := " ".join(asked.text)):
        raise ParlataError("The text has no letter or digit to look for.")
    with in_project(asked) as config:
        target, languages = "corpus", _begun(config)
        if not (languages or asked.configfile):
            target, languages = "demo", _begun(read_config(ROOT / "config" / "demo.yaml", base=ROOT))
        if not languages:
            raise ParlataError(
                f"{asked.directory / config.results} holds no corpus yet. Build one with `parlata corpus`, "
                "or give the --directory and --configfile of your run."
            )
        rebuild = shlex.join(["parlata", target, *project_options(asked)])
        is_found, lines = answer(text, languages, Project(asked.directory, rebuild))
    sys.stdout.write("\n".join([*lines, ""]))
    return is_found


def _begun(config: Config) -> list[Corpora]:
    return [Corpora(config, x) for x in config.languages if Path(config.results, x, "sources").is_dir()]
