"""What every job runs in: the conda environment, and the one script."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import yaml
from snakemake.jobs import Job

from parlata import ROOT
from parlata.io.files import read_lines, short_digest, write_lines, written_aside

ENVS = ROOT / "envs"


def pins() -> list[str]:
    return [line for line in read_lines(ENVS / "requirements.txt") if not line.startswith("#")]


def main_environment(workflow: Any) -> str:
    """envs/main.yaml; under `--sdm conda`, a copy with the pins written out.

    Snakemake builds from a copy of the one file, and builds anew only when that file changes.
    """
    if not any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
        return str(ENVS / "main.yaml")
    environment = yaml.safe_load((ENVS / "main.yaml").read_bytes())
    environment["dependencies"][-1]["pip"] = pins()
    text = yaml.safe_dump(environment)
    path = Path(".snakemake", "parlata", f"main-{short_digest(text)}.yaml").absolute()
    if not path.exists():
        with written_aside(path) as aside:
            write_lines(aside, [text])
    return str(path)


def ignore_age_of_script() -> None:
    """Snakemake would redo all that is older than run_job.py: every download and model, after a reinstall.

    Each rule's `job` param already follows the code that matters.
    """

    async def no_outputs(job: Any) -> AsyncIterator[str]:
        for output in job.output[:0]:
            yield output

    Job.outputs_older_than_script_or_notebook = no_outputs
