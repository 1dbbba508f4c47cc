import os
import re
import subprocess
import sys

import pytest

from parlata import ROOT
from parlata.runtime.methods import method_of
from support import command, workflow

# Loaded by every Python that starts, before Snakemake.
WATCH = """
import os, sys
def refuse(event, arguments):
    heavy = ("torch", "transformers", "tokenizers")
    if event == "socket.connect" or event == "import" and arguments[0] in heavy:
        print("Planning did this:", event, arguments[0], file=sys.stderr, flush=True)
        os._exit(3)
sys.addaudithook(refuse)
"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["scn", "-n"], "The optional source 'journal' is left out: data/scn/journal does not exist."),
        (["pms", "--dag"], "mine_articles"),
        (["calabrese", "--rulegraph"], "None of its sources is on this machine"),
        (
            ["all", "review", "release", "-n", f"--profile={ROOT / 'config/profiles/slurm'}"],
            "Group job corpus",
        ),
        (["fetch", "-n"], "download_dump"),
        (["demo", "-n"], "results/demo/pms/scores.tsv"),
        (["results/scn/corpus/scn-eng/train.curated.tsv", "-n"], "sources/seed_eng/pairs.tsv"),
    ],
)
def test_the_shipped_config_is_planned_offline_without_torch_or_writing(tmp_path, arguments, expected):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(
        command(tmp_path / "work", *arguments), env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert expected in run.stdout + run.stderr
    assert {path.name for path in (tmp_path / "work").iterdir()} == {".snakemake"}


def test_a_config_file_replaces_the_shipped_languages(tmp_path):
    (tmp_path / "text.txt").write_text("Bon dì.")
    config = {"languages": {"fur": {"sources": {"text": {"type": "monolingual", "path": "text.txt"}}}}}
    plan = workflow(tmp_path, "-n", config=config)
    assert "results/fur/corpus/mono.tsv" in plan and "scn" not in plan


def test_a_mistake_in_the_config_gets_one_message_and_no_traceback(tmp_path):
    config = {"languages": {"fur": {"sources": {"text": {"type": "monolingual", "pth": "text.txt"}}}}}
    said = workflow(tmp_path, "fur", config=config, succeeds=False)
    assert said.count("languages.fur.sources.text: unknown key 'pth'. Did you mean 'path'?") == 1
    assert "Traceback" not in said and ".smk" not in said


@pytest.mark.parametrize("options", [[], ["--configfile", "parlata.yaml"]])
def test_a_config_that_is_not_yaml_is_refused_with_its_line(tmp_path, options):
    (tmp_path / "parlata.yaml").write_text("languages:\n\tfur: {}\n")
    run = subprocess.run(
        [sys.executable, "-m", "parlata", "all", *options], cwd=tmp_path, capture_output=True
    )
    assert b"parlata.yaml has a mistake:\n  line 2 is not YAML" in run.stderr and run.returncode


def test_each_rules_function_has_a_method_and_the_closest_one_holds():
    rules = "".join(path.read_text() for path in (ROOT / "rules").glob("*.smk"))
    modules = re.findall(r'job\("([\w.]+):', rules)
    assert len(modules) > 30 and all(map(method_of, modules))
    assert method_of("models.train") != method_of("models.trainer") == method_of("models.finish")


def test_no_stage_imports_a_later_one():
    stages = ["text", "fetch", "sources", "align", "corpus", "models", "evaluate", "report"]
    stages += ["why", "wiring", "cli"]
    for index, stage in enumerate(stages):
        for path in (ROOT / "workflow_scripts/parlata" / stage).rglob("*.py"):
            imported = set(re.findall(r"^\s*from parlata\.(\w+)", path.read_text(), re.MULTILINE))
            assert imported.isdisjoint(stages[index + 1 :]), path


def test_jobs_run_from_a_checkout_with_a_space_in_its_path(tmp_path):
    (tmp_path / "my env").symlink_to(sys.prefix)
    (tmp_path / "text.txt").write_text("Bon dì.")
    config = {"languages": {"fur": {"sources": {"text": {"type": "monolingual", "path": "text.txt"}}}}}
    _, *arguments = command(tmp_path, "results/fur/sources/text/mono.jsonl", config=config)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    again = [tmp_path / "my env/bin/python", "-m", "snakemake", *arguments, f"--directory={tmp_path.name}"]
    subprocess.run(again, check=True, env=environment, cwd=tmp_path.parent)
    assert "Bon dì." in (tmp_path / "results/fur/sources/text/mono.jsonl").read_text()


def test_a_variety_follows_the_abbreviations_that_it_borrows(tmp_path):
    (tmp_path / "text.txt").write_text("Bongiornu.")
    config = {"languages": {"calabrese": {"sources": {"text": {"type": "monolingual", "path": "text.txt"}}}}}
    assert "languages/scn/abbreviations.txt" in workflow(tmp_path, "-n", config=config)
