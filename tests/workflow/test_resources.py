"""What jobs ask for, how often they are retried, and which GPU they get."""

import json
import os
import re
import subprocess
import sys
from itertools import combinations

import pytest

import toy_jobs
from parlata import ROOT
from support import workflow

PROFILES = ROOT / "config" / "profiles"
GPU_RULES = {"align_translations", "mine_articles", "train_stage", "translate_test_set"}
RESUMING = "megabytes=1000, minutes=100, resumes=lambda w: f'{w.name}.saves'"


@pytest.fixture
def toy(tmp_path, monkeypatch):
    def run(function, needs, *arguments, startup="", succeeds=True):
        monkeypatch.setenv("PYTHONPATH", toy_jobs.starting_with(tmp_path, startup)["PYTHONPATH"])
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        snakefile = toy_jobs.snakefile(tmp_path, function, needs)
        return workflow(tmp_path, *arguments, snakefile, succeeds=succeeds)

    return run


def planned(folder, *arguments):
    """Each rule's resources in a dry run of the demo, but for the rules that run on the login node."""
    said = workflow(folder, "demo", "-n", *arguments)
    jobs = re.findall(r"^ *rule (\w+):\n(?: +.*\n)*? +resources: (.*)", said, re.MULTILINE)
    return {
        rule: dict(item.split("=") for item in listed.split(", ")) for rule, listed in jobs if rule != "demo"
    }


def test_a_site_sets_limits_and_what_holds_for_gpu_jobs_only(tmp_path):
    site = ["slurm_partition='all'", "on_gpu_slurm_partition='a100-short'", "on_gpu_gpu_model=a100"]
    limits = ["max_runtime=12", "on_gpu_max_runtime=8", "--resources", "gpu=3", "mem_mb=1500"]
    rules = planned(tmp_path, "--default-resources", *site, *limits)
    assert rules.keys() > GPU_RULES
    for rule, asked in rules.items():
        place = (asked["slurm_partition"], asked["gpu"], asked.get("gpu_model"))
        assert place == (("a100-short", "1", "a100") if rule in GPU_RULES else ("all", "0", None)), rule
        assert int(asked["mem_mb"]) <= 1500, rule
        assert int(asked["runtime"]) <= (8 if rule in GPU_RULES else 12) or rule == "prepare_encoder", rule


def test_a_cluster_without_gpus_runs_everything_in_its_cpu_partition(tmp_path):
    rules = planned(tmp_path, f"--profile={PROFILES / 'slurm'}", "--resources", "gpu=0")
    assert {(asked["slurm_partition"], asked["gpu"]) for asked in rules.values()} == {("cpu", "0")}


def test_requests_follow_the_input_and_double_on_retry_up_to_the_limits(tmp_path, toy):
    (tmp_path / "data").mkdir()
    for name in "ab":
        (tmp_path / "data" / name).write_bytes(bytes(1_000_000))
    needs = "megabytes=1000, minutes=10, megabytes_per_input_mb=500, minutes_per_input_mb=5"
    limits = ["--resources", "mem_mb=5000", "--default-resources", "max_runtime=60"]
    toy("scripted", needs, "ffd.done", "--retries=2", *limits)
    assert toy_jobs.attempts(tmp_path, "ffd") == [[2000, 20], [4000, 40], [5000, 60]]


def test_without_a_profile_any_job_runs_and_none_is_retried(tmp_path, toy):
    toy("scripted", "megabytes=10**9, minutes=10**6, gpu=True", "d.done")
    toy("scripted", RESUMING, "fd.done", succeeds=False)
    assert len(toy_jobs.attempts(tmp_path, "fd")) == 1


def test_a_job_that_resumes_is_told_to_save_before_its_time_is_up(tmp_path):
    job = """
from types import SimpleNamespace
from snakemake.iocontainers import Namedlist as Named
from parlata.runtime.job import run
params = Named(fromdict={"job": {"function": "toy_jobs:save_when_told", "code": ""}})
resources = Named(fromdict={"progress": "saves", "runtime": 0.03, "max_runtime": 60})
output = Named(fromdict={"done": "done"})
run(SimpleNamespace(log=["log"], params=params, resources=resources, input=Named(), output=output, threads=1))
"""
    environment = os.environ | toy_jobs.starting_with(tmp_path)
    run = subprocess.run([sys.executable, "-c", job], cwd=tmp_path, env=environment, capture_output=True)
    assert run.stderr == b"Saved.\n" and "time limit" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("options", "cards"),
    [
        ([f"--profile={PROFILES / 'gpu'}"], {"3"}),
        ([f"--profile={PROFILES / 'gpu'}", "--resources", "gpu=2"], {"3", "5"}),
        ([], {"3"}),
    ],
)
def test_two_local_jobs_never_share_a_card(tmp_path, toy, monkeypatch, options, cards):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5,7")
    monkeypatch.setenv("TOGETHER", str(len(cards)))
    arguments = ["a.done", "b.done", "c.done", "--cores=3", *options]
    one_card = "from parlata.runtime import driver\ndriver.driver = lambda: driver.Driver(cards=1)\n"
    toy("occupy", "megabytes=1, minutes=1, gpu=True", *arguments, startup=one_card + toy_jobs.PRETEND_GPU)
    uses = sorted(json.loads(path.read_text()) for path in tmp_path.glob("*.done"))
    assert len(uses) == 3 and {card for card, _, _ in uses} == cards
    for (card, _, end), (other_card, start, _) in combinations(uses, 2):
        assert card != other_card or end <= start


def test_a_job_that_was_given_no_card_sees_none(tmp_path, toy, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    toy("occupy", "megabytes=1, minutes=1", "a.done", f"--profile={PROFILES / 'gpu'}")
    assert json.loads((tmp_path / "a.done").read_text())[0] == ""
