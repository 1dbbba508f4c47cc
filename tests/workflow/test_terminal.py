"""What the `parlata` command shows of a run and of a plan."""

import os
import pty
import re
import subprocess
import sys

from snakemake.settings.enums import RerunTrigger

import invented
import toy_jobs
from parlata.cli.workflow import build
from support import PARLATA, command, workflow

HURRIED_PARLATA = """
from parlata.cli import launcher, logger
logger._MINUTES_TO_A_LINE = [seconds / 60 for seconds in range(0, 60, 3)]
launcher.main()
"""
NO_TORCH_OR_NETWORK = """
import sys
def refuse(event, arguments):
    assert not event.startswith(("socket.connect", "socket.getaddrinfo")), event
    assert event != "import" or arguments[0] != "torch", "torch"
sys.addaudithook(refuse)
"""


def chatter(folder):
    return toy_jobs.snakefile(folder, "chatter", "megabytes=1, minutes=1"), toy_jobs.starting_with(folder)


def brief(folder, *arguments, **options):
    said = workflow(folder, *arguments, program=PARLATA, **options)
    assert len(said.splitlines()) < 50 and "Traceback" not in said, said
    return said


def test_jobs_print_to_their_logs_and_each_failure_has_its_cause(tmp_path):
    snakefile, environment = chatter(tmp_path)
    names = [f"{name}.done" for name in ("fine", "refused1", "refused2", "faulty", "killed")]
    said = brief(tmp_path, *names, snakefile, "--keep-going", environment=environment, succeeds=False)
    assert said.count("This runs on the CPU.") == 1 and "library" not in said and "from C" not in said
    assert re.search(r"refused\d \(toy\), and 1 more alike:\n  book.pdf has no text.\n  Log: .*d\d.log", said)
    assert f"Unexpected failure: KeyError: 'faulty'\n  Log: {tmp_path}/faulty.log" in said
    assert "killed (toy):\n  The job was killed" in said and "1 of 5 jobs are done" in said
    printed = (tmp_path / "fine.log").read_text()
    assert printed.count("A library's warning.") == printed.count("The same from C.") == 30
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert str(log) in said and log.read_text().count("\nlocalrule toy:") == 5

    full = workflow(tmp_path, "more.done", snakefile, "--full", environment=environment, program=PARLATA)
    assert "localrule toy:" in full and "A library's warning." in full


def test_a_terminal_shows_a_jobs_progress_on_one_line(tmp_path):
    snakefile, environment = chatter(tmp_path)
    ours, theirs = pty.openpty()
    arguments = command(tmp_path, "slow.done", snakefile, program=PARLATA)
    with subprocess.Popen(arguments, stdout=theirs, stderr=theirs, env=os.environ | environment) as run:
        os.close(theirs)
        shown = b""
        while len(set(re.findall(rb"0/1 jobs  slow: Waiting (\d+)%", shown))) < 2:
            shown += os.read(ours, 1000)
        (tmp_path / "seen").touch()
    os.close(ours)
    assert run.returncode == 0 and shown.count(b"\n") == 2


def test_a_file_gets_progress_in_plain_lines(tmp_path):
    snakefile, environment = chatter(tmp_path)
    arguments = command(tmp_path, "slow.done", snakefile, program=[sys.executable, "-c", HURRIED_PARLATA])
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, env=os.environ | environment) as run:
        shown = b""
        while b"Waiting" not in shown:
            shown += (line := run.stderr.readline())
            assert line, shown
        (tmp_path / "seen").touch()
        shown += run.stderr.read()
    assert b"0/1 jobs  slow: Waiting" in shown and b"\r" not in shown and b"\x1b" not in shown


def test_the_plan_of_the_shipped_languages_is_short_and_made_offline(tmp_path):
    environment = toy_jobs.starting_with(tmp_path, NO_TORCH_OR_NETWORK) | {"HF_HUB_CACHE": str(tmp_path)}
    said = brief(tmp_path, "all", "-n", environment=environment)
    assert (
        re.search(r"sources: .*wiki \(not built yet\)", said) and "'phrases', 'small' will be trained" in said
    )
    assert re.search(r"estimates.*\n  downloads: about \d+ GB .*itwiki 4.6 GB.*\n  disk: +about \d+ GB", said)
    on_gpu, on_cpu = re.search(r"time: +about (\d+) hours .* 1 GPU; ([\d,]+) hours with none", said).groups()
    assert int(on_cpu.replace(",", "")) > 10 * int(on_gpu)
    assert not (tmp_path / "results").exists()


def test_a_plan_says_why_and_a_run_with_nothing_to_do_gives_its_summary(tmp_path):
    invented.save(tmp_path / "pairs.tsv", invented.pairs(20))
    source = {"type": "parallel", "partner": "duo", "path": "pairs.tsv"}
    config = {"languages": {"uno": {"sources": {"table": source}}}}
    pairs = "results/uno/sources/table/pairs.tsv"
    (table := tmp_path / "results-store/uno/corrections.csv").parent.mkdir(parents=True)
    table.write_text("action,uno,duo\n")
    brief(tmp_path, pairs, config=config)
    assert re.search("Nothing to do.*source table: 20 pairs kept", brief(tmp_path, pairs), re.DOTALL)
    source["filters"] = {"min_words": 2}
    assert "sources:   table (settings changed)" in brief(tmp_path, pairs, "-n", config=config)
    table.write_text("action,uno,duo\ndrop,a,b\n")
    assert "review (sheets or corrections changed)" in brief(tmp_path, pairs, "-n")


def test_a_result_of_what_is_left_out_is_refused_with_the_reason(tmp_path):
    absent = {"partner": "duo", "path": "absent.tsv", "optional": True}
    entry = {"sources": {"table": absent | {"type": "parallel"}}, "test_sets": {"mine": absent}}
    for path, what in (
        ("sources/table/pairs.tsv", "source 'table'"),
        ("test_sets/mine.tsv", "test set 'mine'"),
    ):
        said = brief(
            tmp_path, f"results/uno/{path}", "-n", config={"languages": {"uno": entry}}, succeeds=False
        )
        assert f"Error: The optional {what} is left out: absent.tsv does not exist." in said


def test_a_projects_default_profile_adds_to_the_shipped_one(tmp_path, monkeypatch):
    (tmp_path / "profiles/default").mkdir(parents=True)
    (tmp_path / "profiles/default/profile.yaml").write_text("retries: 7\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("snakemake.cli.args_to_api", lambda options, parser: options)
    options = build(["all", "--full"])
    assert options.retries == 7 and RerunTrigger.CODE not in options.rerun_triggers


def test_a_mistyped_target_gets_the_nearest_and_other_modes_are_snakemakes(tmp_path):
    assert "Did you mean 'review'?" in brief(tmp_path, "revew", succeeds=False)
    assert "digraph" in workflow(tmp_path, "demo", "--rulegraph", program=PARLATA)
