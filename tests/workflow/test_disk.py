"""A disk that is full or read-only ends a run with a message."""

import os
import subprocess
from pathlib import Path

import pytest

import toy_jobs
from support import command


def run(folder, *arguments, before=()):
    done = subprocess.run(
        [*before, *command(folder, *arguments)],
        env=os.environ | toy_jobs.starting_with(folder),
        capture_output=True,
        text=True,
    )
    assert done.returncode and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_job_that_fills_the_disk_says_so_and_leaves_nothing(tmp_path):
    said = run(tmp_path, "out/a.done", toy_jobs.snakefile(tmp_path, "overfill", "megabytes=1, minutes=1"))
    assert "Error: out cannot be written: No space left on device. Make room" in said
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a.log"]


def test_a_read_only_folder_is_named_before_any_job_starts(tmp_path):
    (tmp_path / "out").mkdir(mode=0o555)
    before = []
    if not os.geteuid():  # Root may write anywhere but to a read-only disk.
        mounted = 'mount -t tmpfs -o ro tmpfs "$0" && exec "$@"'
        before = ["unshare", "--mount", "sh", "-c", mounted, tmp_path / "out"]
        if subprocess.run([*before, "true"]).returncode:
            pytest.skip("as root, needs to mount a disk in a namespace of its own")
    snakefile = toy_jobs.snakefile(tmp_path, "overfill", "megabytes=1, minutes=1")
    said = run(tmp_path, "out/deep/a.done", snakefile, before=before)
    assert f"Error: {tmp_path / 'out'} cannot be written" in said and "rule toy" not in said
