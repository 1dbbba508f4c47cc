"""The Python that jobs run in."""

import atexit
import os
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import yaml

from parlata import ROOT
from parlata.io.files import read_lines, short_digest, write_lines, written_aside

ENVS = ROOT / "envs"
_SPECIAL_TO_A_SHELL = re.compile(r"""[\s'"`$&;|<>()\\]""")


def pins(cuda: int | None = None) -> list[str]:
    """The pinned packages for this version of CUDA; by default, for the one that ./run installed."""
    is_older = str(cuda or os.environ.get("PARLATA_CUDA")) == "12"
    lines = read_lines(ENVS / ("requirements-cuda12.txt" if is_older else "requirements.txt"))
    return [line for line in lines if not line.startswith("#")]


def main_environment(uses_conda: bool) -> str:
    """envs/main.yaml; under `--sdm conda`, a copy with the pins written out.

    Snakemake builds from a copy of the one file, and builds anew only when that file changes.
    """
    if not uses_conda:
        return str(ENVS / "main.yaml")
    environment = yaml.safe_load((ENVS / "main.yaml").read_bytes())
    environment["dependencies"][-1]["pip"] = pins()
    text = yaml.safe_dump(environment)
    path = Path(".snakemake", "parlata", f"main-{short_digest(text)}.yaml").absolute()
    if not path.exists():
        with written_aside(path) as aside:
            write_lines(aside, [text])
    return str(path)


def restart_if_path_needs_quotes() -> None:
    """Snakemake puts Python's path into shell commands unquoted, which fails in a folder with a space.

    So the command starts again, through a link to the environment. A cluster's nodes see the home folder.
    """
    if not _SPECIAL_TO_A_SHELL.search(sys.executable):
        return
    for folder in (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"), None):
        link = (folder or Path(tempfile.mkdtemp())) / "parlata" / short_digest(sys.prefix)
        python = link / Path(sys.executable).relative_to(sys.prefix)
        with suppress(OSError):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(sys.prefix)
        if python.exists() and not _SPECIAL_TO_A_SHELL.search(str(python)):
            atexit.register(start_again, str(python))
            sys.exit()


def start_again(python: str) -> None:
    """Call at exit. Only then has Snakemake left its --directory for the folder that the user typed in."""
    sys.stdout.flush()
    os.execv(python, [python, *sys.orig_argv[1:]])
