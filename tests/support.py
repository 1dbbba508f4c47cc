"""What tests and benchmarks share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

from parlata import ROOT
from parlata.config.encoder import EncoderSettings
from parlata.planning.names import safe_name

SHARED = ROOT.parent / "shared"
DOWNLOADS = ROOT / "downloads"
SNAKEMAKE = [
    str(Path(sys.executable).with_name("snakemake")),
    f"--snakefile={ROOT / 'Snakefile'}",
    "--cores=all",
]
PARLATA = [sys.executable, "-m", "parlata"]


def shared(path):
    """A file of the reference data, which is not part of the project."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs the reference data ../shared/{path}")
    return SHARED / path


def command(folder, *arguments, config=None, program=SNAKEMAKE):
    """The Snakemake command for a project in `folder`, with `config` saved there as its config file."""
    if config is not None:
        (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    own = [f"--configfile={folder / 'config.yaml'}"] if (folder / "config.yaml").exists() else []
    return [*program, f"--directory={folder}", *map(str, arguments), *own]


def workflow(folder, *arguments, config=None, succeeds=True, environment=None, program=SNAKEMAKE):
    """Run the workflow in `folder`, check how it ended, and return all that it printed.

    With `program=PARLATA` that is the brief output, which users see.
    """
    run = subprocess.run(
        command(folder, *arguments, config=config, program=program),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | (environment or {}),
    )
    assert (run.returncode == 0) == succeeds, run.stdout
    return run.stdout


def prepared_labse():
    """LaBSE's folder in the checkout's downloads. A config finds it with `downloads: DOWNLOADS`."""
    folder = Path("downloads", "encoders", safe_name(EncoderSettings().model))
    scale = Path("downloads", "scales", f"{folder.name}.json")
    # Tests run side by side, so the first to come makes all that they would otherwise race for.
    with FileLock(DOWNLOADS / "locks" / "tests"):
        subprocess.run([*SNAKEMAKE, folder, scale, "--quiet=all"], cwd=ROOT, check=True)
    return ROOT / folder
