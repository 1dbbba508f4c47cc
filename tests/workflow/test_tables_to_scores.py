"""The workflow from aligned text to scores, in invented languages and a folder with an awkward name."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from lxml import html

import invented
from parlata.io.files import read_json, write_lines
from parlata.io.tables import Pair, read_pairs, read_table
from support import command, workflow

BOOKS = invented.pairs(300, seed=1, documents=30)
LINES = invented.pairs(100, seed=2)
OUTSIDE = [*invented.pairs(20, seed=3), Pair("Nova Ж frasa ЖЖ.", "Kuzo fovi.")]
TINY = {
    "base": {"width": 16, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1, "vocabulary": 200},
    "stages": [{"max_steps": 10}, {"training_set": "books", "max_steps": 60}],
    "beam": 1,
}


def project(folder):
    folder.mkdir()
    leak = Pair(OUTSIDE[0].text.upper(), "Quite another translation of that sentence, just as long as it is.")
    invented.save(folder / "città (1).tsv", [*BOOKS, leak, Pair("No translation.", "")])
    invented.save(folder / "outside.tsv", OUTSIDE)
    (folder / "lines.uno.gz").write_bytes(
        gzip.compress("\n".join(p.text for p in LINES + BOOKS[:5]).encode())
    )
    write_lines(folder / "lines.duo", (pair.partner_text for pair in LINES + BOOKS[:5]))
    write_lines(folder / "mono.txt", [OUTSIDE[1].text, "Nuda frasa sola."])
    # A third language's corpus repeats held-out sentences of the first.
    third = zip(BOOKS[:60] + invented.pairs(60, seed=4), invented.pairs(120, seed=5), strict=True)
    write_lines(folder / "third.tsv", ["duo\ttre", *(f"{a.partner_text}\t{b.text}" for a, b in third)])
    sources = {
        "books": {"type": "parallel", "partner": "duo", "path": "città (1).tsv"},
        "lines": {"type": "parallel", "partner": "duo", "path": "lines.uno.gz", "partner_path": "lines.duo"},
        "mono": {"type": "monolingual", "path": "mono.txt"},
        "third": {"type": "parallel", "language": "duo", "partner": "tre", "path": "third.tsv"},
        "absent": {"type": "journal", "partner": "eng", "path": "no such folder", "optional": True},
    }
    entry = {
        "sources": sources,
        "test_sets": {"outside": {"partner": "duo", "path": "outside.tsv"}},
        "training_sets": {"books": ["books"]},
        "models": ["tiny"],
    }
    return {"results": "out put/é", "languages": {"uno": entry}, "recipes": {"tiny": TINY}}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "my prögetto"
    config = project(folder)
    return folder, config, workflow(folder, "uno", config=config)


@pytest.fixture
def again(finished, tmp_path):
    """A copy of the finished project, to change."""
    shutil.copytree(finished[0], tmp_path / "copy")
    return tmp_path / "copy", json.loads(json.dumps(finished[1]))


def results(folder):
    return folder / "out put/é/uno"


def contents(folder, pattern):
    return {path.relative_to(folder): path.read_bytes() for path in results(folder).glob(pattern)}


def rules_in(plan):
    return {
        line.split()[1].rstrip(":") for line in plan.splitlines() if line.startswith(("rule ", "localrule "))
    }


def test_the_closing_lines_say_what_was_kept_lost_and_left_out(finished):
    closing = finished[2].rpartition("uno: results are in")[2]
    assert "The optional source 'absent' is left out: no such folder does not exist." in closing
    assert "source books: 301 pairs kept, 1 rejected (1 empty)" in closing
    assert "chrF on outside uno-duo: copy" in closing


def test_scores_equal_the_sacrebleu_commands(finished, tmp_path):
    folder = results(finished[0])
    rows = list(read_table(folder / "scores.tsv"))
    assert {(row["model"], row["test_set"], row["direction"]) for row in rows} == {
        (model, *test)
        for model in ("copy", "tiny")
        for name, a, b in [("test", "uno", "duo"), ("test", "duo", "tre"), ("outside", "uno", "duo")]
        for test in ((name, f"{a}-{b}"), (name, f"{b}-{a}"))
    }
    write_lines(tmp_path / "source", (pair.partner_text for pair in OUTSIDE))
    write_lines(tmp_path / "reference", (pair.text for pair in OUTSIDE))
    for model, output in (
        ("copy", tmp_path / "source"),
        ("tiny", folder / "translations/tiny/outside.duo-uno.txt"),
    ):
        options = [tmp_path / "reference", "-i", output, "-m", "bleu", "chrf", "ter", "-w", "2"]
        theirs = json.loads(subprocess.check_output([sys.executable, "-m", "sacrebleu", *options]))
        ours = [
            r for r in rows if (r["model"], r["test_set"], r["direction"]) == (model, "outside", "duo-uno")
        ]
        ours = [row for row in ours if row["space"] == "raw" and row["metric"] in ("BLEU", "chrF", "TER")]
        for row, score in zip(ours, theirs, strict=True):
            assert float(row["score"]) == score["score"] and row["signature"].startswith(score["signature"])


def test_nothing_held_out_reaches_any_training_table(finished):
    corpus = results(finished[0]) / "corpus"
    held_out = [
        *OUTSIDE,
        *(p for name in ("valid", "test") for t in corpus.glob(f"*/{name}.tsv") for p in read_pairs(t)),
    ]
    training = [
        text for table in corpus.glob("*/train*.tsv") for pair in read_pairs(table) for text in pair.texts
    ]
    assert len(training) > 1000
    assert {text.lower() for text in training}.isdisjoint(
        text.lower() for pair in held_out for text in pair.texts
    )
    assert [row["text"] for row in read_table(corpus / "mono.tsv")] == ["Nuda frasa sola."]
    assert {row["source"] for row in read_table(corpus / "uno-duo/train.books.tsv")} == {"books"}
    assert {row["reason"] for row in read_table(corpus / "uno-duo/removed.tsv")} >= {"leak", "duplicate"}


def test_the_report_draws_each_stages_learning_curve(finished):
    page = html.parse(results(finished[0]) / "report.html").getroot()
    training = read_json(results(finished[0]) / "models/tiny/training.json")
    drawn = [len(line.get("points").split()) for line in page.findall(".//*[@class='valid_loss']/polyline")]
    assert drawn == [len(stage["curve"]) for stage in training["stages"]] and len(drawn) == 2


def test_the_report_counts_characters_that_a_model_cannot_read(finished):
    assert "tiny on outside uno-duo: 3 (Ж)." in (results(finished[0]) / "report.html").read_text()


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in workflow(finished[0], "uno")


def test_a_setting_reruns_only_its_own_rule_and_what_follows(again):
    folder, config = again
    config["recipes"]["tiny"]["beam"] = 2
    assert rules_in(workflow(folder, "uno", "-n", config=config)) == {
        "translate_test_set",
        "score_test_set",
        "join_scores",
        "tabulate_scores",
        "report_language",
        "uno",
    }
    config["languages"]["uno"]["sources"]["lines"]["filters"] = {"min_words": 8}
    plan = workflow(folder, "uno", "-n", config=config)
    assert plan.count("rule clean_pairs:") == 1 and "read_parallel" not in rules_in(plan)


def test_held_out_sets_survive_new_data_forceall_and_deleted_results(again):
    folder, config = again
    before = contents(folder, "corpus/*/test.tsv") | contents(folder, "corpus/*/valid.tsv")
    shutil.rmtree(folder / "out put/é")
    invented.save(folder / "città (1).tsv", invented.pairs(200, seed=7, documents=20) + BOOKS[::2])
    config["languages"]["uno"]["split"] = {"share": 0.2}
    workflow(folder, "corpus", "--forceall", config=config)
    assert len(before) == 4 and all(
        (folder / path).read_bytes() == content for path, content in before.items()
    )


def test_a_killed_run_finishes_with_the_same_corpus(finished, tmp_path):
    folder = tmp_path / "killed"
    config = project(folder)
    run = subprocess.Popen(
        command(folder, "corpus", config=config), stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        deadline = time.monotonic() + 300
        while not list(results(folder).glob("sources/*/pairs.tsv")):
            assert run.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGSTOP)
        assert "Another run is writing to" in workflow(folder, "corpus", succeeds=False)
    finally:
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    assert not list(results(folder).glob("corpus/*/train.tsv"))
    workflow(folder, "corpus")
    assert contents(folder, "corpus/**/*.tsv") == contents(finished[0], "corpus/**/*.tsv")


def test_bad_input_ends_the_run_with_its_file_and_cause(again):
    folder, _ = again
    write_lines(folder / "lines.duo", ["One line only."])
    said = workflow(folder, "corpus", succeeds=False)
    assert "lines.uno.gz has 105, lines.duo has 1 lines" in said[-500:] and "Traceback" not in said
