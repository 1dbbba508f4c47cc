"""The two sets of pins, and how ./run installs them. Python and pip are stand-ins that note their calls."""

import os
import shutil
import subprocess
import sys

import pytest

from parlata import ROOT
from parlata.runtime.environment import pins

PYTHON = """\
#!/bin/sh
case "$*" in
"-m venv --clear "*) rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
*--requirement*) echo "installed $(basename "$6")" >&3 ;;
*--editable*) seq 100; [ -z "$BROKEN" ] ;;
"-P -m parlata"*) echo "ran with $PARLATA_CUDA" ;;
*) exec '{}' "$@" ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    shutil.copytree(ROOT / "envs", tmp_path / "envs")
    (tmp_path / "python3.11").write_text(PYTHON.format(sys.executable))
    (tmp_path / "python3.11").chmod(0o755)

    def started(**variables):
        variables["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(["sh", "-c", '"$0" 3>&1', tmp_path / "run"], env=variables, **output).stdout

    return started


def test_the_pins_for_cuda_12_differ_only_in_torch_and_its_cublas(monkeypatch):
    monkeypatch.setenv("PARLATA_CUDA", "12")
    usual, older = ({line.split()[0] for line in lines} for lines in (pins(13), pins()))
    differing = {pin.partition("==")[0] for pin in usual ^ older}
    assert differing == {"torch", "nvidia-cublas-cu12"}, "Run envs/lock."


def test_the_choice_of_cuda_outlasts_later_starts_and_upgrades(run, tmp_path):
    assert run().endswith("installed requirements.txt\nran with 13\n")
    assert run(PARLATA_CUDA="12").endswith("installed requirements-cuda12.txt\nran with 12\n")
    assert run() == "ran with 12\n"
    (tmp_path / "envs/requirements-cuda12.txt").write_text("torch==0\n")
    assert run().endswith("installed requirements-cuda12.txt\nran with 12\n")
    assert run(PARLATA_CUDA="11") == "PARLATA_CUDA must be 12 or 13, and is '11'.\n"
    assert run(PARLATA_CUDA="13").endswith("installed requirements.txt\nran with 13\n")


def test_pips_output_goes_to_a_log_and_only_a_failure_shows_its_end(run, tmp_path):
    failed = run(BROKEN="yes")
    assert "\n100\n" in failed and "Installing failed" in failed and len(failed.splitlines()) < 30
    assert len(run().splitlines()) == 3 and (tmp_path / ".venv/install.log").read_text().endswith("\n100\n")


def test_an_old_system_is_refused_before_anything_is_installed(run, tmp_path):
    centos = (
        "import platform\nplatform.mac_ver = lambda: ['']\nplatform.libc_ver = lambda: ('glibc', '2.17')\n"
    )
    (tmp_path / "sitecustomize.py").write_text(centos)
    assert "version 2.17, for which" in run(PYTHONPATH=str(tmp_path))
    assert not (tmp_path / ".venv").exists()
