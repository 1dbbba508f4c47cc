"""The shipped profile on a real SLURM, whose nodes have no network. See cluster.py."""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise

import pytest
import yaml

import invented
import toy_jobs
from cluster import slurm, wait_for
from parlata import ROOT
from parlata.cli.launcher import init
from parlata.config.reading import read_yaml
from parlata.io.tables import read_table
from support import DOWNLOADS, workflow

GPU_RULES = {"align_translations", "mine_articles", "train_stage", "translate_test_set"}
CORPORA = ["results/demo/scn/corpus/scn-eng", "results/demo/pms/corpus/pms-ita"]
# The plugin asks ever more rarely how a job is doing, which suits a real cluster.
IMPATIENT_PARLATA = """
from snakemake_executor_plugin_slurm import Executor
Executor.next_seconds_between_status_checks = property(lambda self: 0.5, lambda self, seconds: None)
from parlata.cli.launcher import main
main()
"""
WATCH_NETWORK = """
import os, sys
def note(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(sys.argv, event, arguments, file=open("connections.txt", "a"), flush=True)
sys.addaudithook(note)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with slurm(tmp_path_factory.mktemp("slurm")) as started:
        yield started


def submit(cluster, folder, config, *arguments, startup=""):
    """Start a run in a new project whose profile has had its account filled in."""
    init(folder)
    (folder / "parlata.yaml").write_text(yaml.safe_dump(config | {"downloads": str(DOWNLOADS)}))
    profile = folder / "profiles/slurm/profile.yaml"
    profile.write_text(profile.read_text().replace("slurm_account: #", "slurm_account: \"'lab-1'\" #"))
    # This cluster keeps no accounts, so sacct knows nothing.
    options = ["--profile=profiles/slurm", "--slurm-status-command=squeue"]
    with (folder / "said.txt").open("w") as said:
        return subprocess.Popen(
            cluster.command(folder, sys.executable, "-c", IMPATIENT_PARLATA, *arguments, *options),
            env=cluster.environment | toy_jobs.starting_with(folder, startup),
            stdout=said,
            stderr=said,
        )


def slurm_job(log):
    return re.search(r"SLURM job (\d+)", log.read_text())[1]


@pytest.fixture(scope="module")
def demo(cluster, labse, tmp_path_factory):
    """The demo, with shorter training, of which one job is cancelled half-way."""
    folder = tmp_path_factory.mktemp("runs") / "my prögetto"
    folder.mkdir()
    (folder / "resources").mkdir()
    (folder / "resources/demo").symlink_to(ROOT / "resources/demo")
    small = read_yaml(ROOT / "config/recipes.yaml")["small"]
    small["stages"][0]["validate_every"] = 5  # So that the log shows when training is under way.
    config = read_yaml(ROOT / "config/demo.yaml") | {"max_steps": 30, "recipes": {"small": small}}
    run = submit(cluster, folder, config, "demo", startup=toy_jobs.PRETEND_GPU + WATCH_NETWORK)
    said = (folder / "said.txt").read_text

    def training():
        assert run.poll() is None, said()
        logs = folder.glob("results/demo/logs/*/train_stage/*.log")
        return next((log for log in logs if "Update " in log.read_text()), None)

    cancelled_log = wait_for(training, 900, said)
    cancelled = slurm_job(cancelled_log)
    cluster.ask("scancel", cancelled)
    assert run.wait(1200) == 0, said()
    return folder, cancelled, cancelled_log


def test_the_demo_gives_the_same_corpus_as_on_one_machine_and_never_connects(demo, tmp_path):
    folder, _, _ = demo
    assert not (folder / "connections.txt").exists()
    assert len((folder / "said.txt").read_text().splitlines()) < 50
    assert all((folder / "results/demo" / language / "scores.tsv").exists() for language in ("scn", "pms"))
    tables = [f"{corpus}/{part}.tsv" for corpus in CORPORA for part in ("train", "valid", "test")]
    workflow(tmp_path, *tables, "--config", f"downloads={DOWNLOADS}")
    for table in tables:
        assert (folder / table).read_text() == (tmp_path / table).read_text()


def test_each_rule_lands_in_its_partition_and_small_jobs_share_a_place_in_the_queue(demo, cluster):
    logs, records = demo[0] / "results/demo/logs", cluster.jobs()
    rules = {log: log.relative_to(logs).parts[1].removesuffix(".log") for log in logs.rglob("*.log")}
    assert {rule for log, rule in rules.items() if "SLURM job" not in log.read_text()} == {"check_text"}
    ran = [(rule, slurm_job(log)) for log, rule in rules.items() if rule != "check_text"]
    assert {rule for rule, _ in ran} > GPU_RULES
    for rule, number in ran:
        job = records[number]
        place = (job["Partition"], job.get("TresPerJob"))
        assert place == (("gpu", "gres:gpu:1") if rule in GPU_RULES else ("cpu", None)), rule
        assert (job["Account"], job["NumTasks"], job.get("NtasksPerTRES")) == ("lab-1", "1", None), rule
    sizes = Counter(number for _, number in ran)
    assert len(sizes) < len(ran) * 0.7 and max(sizes.values()) >= 4


def test_the_jobs_of_a_group_take_turns_on_its_gpu(demo):
    spans = defaultdict(list)
    for benchmark in demo[0].glob("results/demo/logs/*/translate_test_set/**/*.benchmark.tsv"):
        log = benchmark.with_name(benchmark.name.removesuffix("benchmark.tsv") + "log")
        (cost,), start = read_table(benchmark), datetime.fromisoformat(log.read_text()[:23]).timestamp()
        spans[slurm_job(log)].append((start, start + float(cost["s"])))
    gaps = [start - end for group in spans.values() for (_, end), (start, _) in pairwise(sorted(group))]
    assert len(gaps) == 3 and min(gaps) > 0


def test_a_cancelled_training_job_is_resubmitted_and_resumes(demo, cluster):
    _, cancelled, log = demo
    assert cluster.jobs()[cancelled]["JobState"] == "CANCELLED" and slurm_job(log) != cancelled
    assert 0 < int(re.search(r"Resuming after update (\d+)", log.read_text())[1]) < 30


def test_a_job_goes_on_past_the_time_limit_for_as_long_as_it_saves_progress(cluster, tmp_path):
    snakefile = toy_jobs.snakefile(tmp_path, "outlast", "megabytes=1000, minutes=9, resumes=lambda w: w.name")
    config = {"languages": {"uno": {"sources": {"text": {"type": "monolingual", "path": "Snakefile"}}}}}
    run = submit(cluster, tmp_path, config, "ssd.done", "hd.done", snakefile, "--retries=0")
    assert run.wait(600) == 1, (tmp_path / "said.txt").read_text()
    assert [path.stem for path in tmp_path.glob("*.done")] == ["ssd"]
    assert [len(toy_jobs.attempts(tmp_path, name)) for name in ("ssd", "hd")] == [3, 1]


def test_a_job_whose_gpu_does_not_work_fails_at_once(cluster, labse, tmp_path):
    """Here nothing is pretended: the card that SLURM assigns is a dummy device file."""
    if pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a machine with no real GPU")
    source = {"type": "parallel", "partner": "duo", "path": "pairs.tsv", "rescore": True}
    invented.save(tmp_path / "pairs.tsv", invented.pairs(20))
    config = {"languages": {"uno": {"sources": {"table": source}}}}
    run = submit(cluster, tmp_path, config, "corpus", "--retries=0")
    assert run.wait(600) == 1
    assert "This job was given a GPU and cannot use it. No NVIDIA GPU" in (tmp_path / "said.txt").read_text()
    assert not (tmp_path / "results/cache").exists()
