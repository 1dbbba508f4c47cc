"""The wheel, installed into an environment that borrows the present one's other packages."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement

from parlata import ROOT
from parlata.io.tables import read_table
from parlata.runtime.environment import pins
from support import DOWNLOADS

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", f"--wheel-dir={folder}", ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel):
    prefix = tmp_path_factory.mktemp("installed") / "my envirönment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    install = ["install", "--no-deps", "--no-compile", wheel]
    subprocess.run([*PIP, f"--python={prefix / 'bin/python'}", *install], env=_environment(), check=True)
    # A path added this way brings its packages but not its own .pth files, so not the checkout.
    (next(prefix.glob("lib/*/site-packages")) / "present.pth").write_text(sysconfig.get_path("purelib"))
    return prefix


def _environment():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture
def parlata(installed, tmp_path):
    def run(*arguments, folder=tmp_path, text=None):
        command = [installed / "bin/parlata", *arguments]
        done = subprocess.run(
            command, cwd=folder, env=_environment(), input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert str(ROOT / "rules") not in done.stdout + done.stderr
        return done.stdout

    return run


def test_the_wheel_asks_for_the_pinned_versions_and_no_development_tools(wheel):
    metadata = zipfile.Path(wheel, f"parlata-{wheel.name.split('-')[1]}.dist-info/METADATA").read_text()
    asked = {Requirement(line.split(": ")[1]) for line in metadata.splitlines() if "Requires-Dist" in line}
    assert asked < set(map(Requirement, pins(13)))
    assert Requirement(f"snakemake=={version('snakemake')}") in asked
    assert {"torch", "pytest", "playwright"} & {wanted.name for wanted in asked} == {"torch"}


def test_the_installed_demo_takes_its_sample_from_the_package(parlata, installed, tmp_path, labse):
    pairs = "results/demo/scn/sources/journal/parts/journal/doc.journal.pdf.sentences.jsonl"
    plan = parlata("demo", "--dry-run", "--full", "--config", f"downloads={DOWNLOADS}")
    assert f"input: {installed}" in plan and "results/demo/pms/scores.tsv" in plan
    assert "rule prepare_encoder" not in plan  # Although it is older than the installed scripts.
    parlata(pairs, "--quiet")
    assert "mercatu" in (tmp_path / pairs).read_text()


def test_a_starter_project_runs_as_it_is_and_its_model_translates(parlata, installed, tmp_path):
    project = tmp_path / "my prögetto"
    parlata("init", project)
    with (project / "parlata.yaml").open("a") as config:
        config.write("max_steps: 2\n")
    assert "Kept parlata.yaml" in parlata("init", folder=project)
    assert "slurm_partition=gpu" in parlata("all", "-n", "--full", "--profile=profiles/slurm", folder=project)

    parlata("results/scn/models/small", folder=project)
    assert len(list(read_table(project / "results/scn/corpus/scn-eng/train.tsv"))) == 90
    said = parlata("translate", "results/scn/models/small", "scn-eng", folder=project, text="Ciau.\nSì.\n")
    assert said.count("\n") == 2

    assert "Nothing to do" in parlata("results/scn/models/small", "-n", folder=project)
    for name in ("parlata/io/files.py", "parlata/models/train.py", "parlata/corpus/clean.py", "run_job.py"):
        with next(installed.rglob(name)).open("a") as code:
            code.write("# A comment.\n")
    assert "Nothing to do" in parlata("results/scn/models/small", "-n", folder=project)
    with next(installed.rglob("parlata/runtime/methods.py")).open("a") as code:
        code.write('METHODS["corpus.clean"] = "next"\n')
    plan = parlata("results/scn/models/small", "-n", "--full", folder=project)
    assert "rule clean_pairs" in plan and "rule read_parallel" not in plan
