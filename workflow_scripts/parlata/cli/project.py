"""Find a project's config, for the commands that do not run the workflow."""

import argparse
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from pydantic import ValidationError

from parlata import PROJECT_FILE
from parlata.config.load import implied_config
from parlata.config.project import Config
from parlata.config.reading import describe, mistake, read_yaml
from parlata.errors import ParlataError


def add_project_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--configfile", type=Path, metavar="FILE", help=f"by default, {PROJECT_FILE}")
    parser.add_argument(
        "-d", "--directory", type=Path, default=Path(), metavar="FOLDER", help="the project's folder"
    )


@contextmanager
def in_project(asked: argparse.Namespace) -> Iterator[Config]:
    """Work in the folder that the options name, with the config that a run would take."""
    if not asked.directory.is_dir():
        raise ParlataError(f"{asked.directory} is not a folder.")
    given = [asked.configfile.absolute()] if asked.configfile else []
    with chdir(asked.directory):
        yield read_config(*filter(None, [implied_config(given), *given]))


def read_config(*paths: Path, base: Path = Path()) -> Config:
    """Unlike `load_config`, it does not ask for the sources' files. A later file is laid over an earlier."""
    keys = {key: value for path in paths for key, value in read_yaml(path).items()}
    try:
        return Config.model_validate(keys, context={"base": base})
    except ValidationError as error:
        raise mistake(paths[-1], *(describe(details, keys) for details in error.errors())) from None


def project_options(asked: argparse.Namespace) -> list[str]:
    """The same options, for a run."""
    directory = [f"--directory={asked.directory}"] if asked.directory != Path() else []
    return [*directory, *([f"--configfile={asked.configfile}"] if asked.configfile else [])]
