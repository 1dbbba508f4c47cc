"""Downloads that fail, against a server on the loopback address."""

import json
import signal
import subprocess
import time
from functools import partial

import dumps
import invented
import toy_jobs
from server import NO_NETWORK, serving
from support import PARLATA, command, workflow

SPLIT = "results/uno/corpus/uno-duo/split.json"


def table(folder, seed):
    invented.save(folder / "served.tsv", invented.pairs(60, seed))
    return (folder / "served.tsv").read_bytes()


def test_an_optional_source_is_left_out_until_its_address_works(tmp_path):
    invented.save(tmp_path / "own.tsv", invented.pairs(60))
    with serving() as server:
        web = {"type": "parallel", "partner": "duo", "url": f"{server.url}/web.tsv", "optional": True}
        sources = {"own": {"type": "parallel", "partner": "duo", "path": "own.tsv"}, "web": web}
        said = workflow(tmp_path, "corpus", config={"languages": {"uno": {"sources": sources}}})
        omission = f"The optional source 'web' is left out: {server.url}/web.tsv does not exist (404"
        assert omission in said.rpartition("results are in")[2] and "Error" not in said
        assert "/web.tsv does not exist" in (tmp_path / "results/uno/corpus/report.html").read_text()
        assert "drawn without the optional source 'web'" in said
        frozen = (tmp_path / "results/uno/corpus/uno-duo/test.tsv").read_text()

        said = workflow(tmp_path, "corpus")
        assert "Nothing to be done" in said and omission in said and len(server.asked("/web.tsv")) == 2

        server.files["/web.tsv"] = table(tmp_path, 1)
        workflow(tmp_path, "results/uno/corpus/uno-duo/train.tsv")
    assert len(server.asked("/web.tsv")) == 3
    assert "\tweb" in (tmp_path / "results/uno/corpus/uno-duo/train.tsv").read_text()
    assert (tmp_path / "results/uno/corpus/uno-duo/test.tsv").read_text() == frozen
    assert json.loads((tmp_path / SPLIT).read_text())["warnings"] == [
        "The frozen sets were drawn without the optional source 'web'. "
        "To draw new sets, set split.version to 2."
    ]


def test_planning_again_keeps_a_relative_directory_and_retries_are_not_shown(tmp_path):
    with serving() as server:
        server.faults["/web.tsv"] = [(500, {})]
        web = {"type": "parallel", "partner": "duo", "url": f"{server.url}/web.tsv", "optional": True}
        config = {"languages": {"uno": {"sources": {"web": web}}}}
        given = command(tmp_path, "fetch", f"--directory={tmp_path.name}", config=config, program=PARLATA)
        said = subprocess.run(given, cwd=tmp_path.parent, capture_output=True, text=True, check=True).stderr
    assert len(server.asked("/web.tsv")) == 2 and not (tmp_path / tmp_path.name).exists()
    assert "is left out" in said and "waiting" not in said


def test_an_interrupt_among_the_optional_downloads_ends_the_command(tmp_path):
    with serving() as server:
        server.faults["/busy.tsv"] = [(503, {"Retry-After": "60"})]
        web = {"type": "parallel", "partner": "duo", "optional": True}
        sources = {name: web | {"url": f"{server.url}/{name}.tsv"} for name in ("gone", "busy")}
        given = command(
            tmp_path, "fetch", config={"languages": {"uno": {"sources": sources}}}, program=PARLATA
        )
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job inherits SIG_IGN.
        with subprocess.Popen(given, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as run:
            while run.poll() is None and not server.asked("/busy.tsv"):
                time.sleep(0.1)
            run.send_signal(signal.SIGINT)
            said = run.communicate()[1]
    assert run.returncode and "Planning again" not in said and len(server.asked("/busy.tsv")) == 1, said


def test_every_kind_of_optional_download_may_fail_and_a_required_one_is_named(tmp_path):
    with serving() as server:
        server.files["/pairs.tsv"] = table(tmp_path, 0)
        server.publish("unowiki", "20260101", {"articlesdump": {"uno.xml": dumps.plain_dump([])}})
        pairs = {"partner": "duo", "url": f"{server.url}/pairs.tsv", "optional": True}
        wiki = {"type": "wikipedia", "date": "20260101", "optional": True}
        entry = {
            "sources": {"web": pairs | {"type": "parallel"}, "wiki": wiki, "gone": wiki | {"wiki": "gone"}},
            "test_sets": {"changed": pairs | {"checksum": "0" * 64}},
            "lexicon": {"words": f"{server.url}/words.txt", "optional": True},
            "models": ["phrases", "lever-b"],
        }
        config = {"languages": {"uno": entry}, "wikimedia": {"mirror": server.url}}
        said = workflow(tmp_path, "fetch", config=config).rpartition("Planning again")[2]
        omissions = [line for line in said.splitlines() if "is left out" in line]
        for line, (what, why) in zip(
            dict.fromkeys(omissions),
            [
                ("source 'gone'", "has no whole dump"),
                ("test set 'changed'", "has the checksum"),
                ("optional lexicon", "404"),
                ("'lever-b'", "needs 'lexicon.words'"),
            ],
            strict=True,
        ):
            assert what in line and why in line
        assert (tmp_path / "downloads/wikimedia/unowiki/20260101/articles/uno.xml").read_bytes()
        assert len(server.asked("/unowiki/20260101/uno.xml")) == len(server.asked("/words.txt")) == 1

        # On a node with no network, what was fetched serves and the server's answers stand.
        said = workflow(tmp_path, "fetch", environment=toy_jobs.starting_with(tmp_path, NO_NETWORK))
        assert "Nothing to be done" in said and "Tried to connect" in said
        assert omissions[0] in workflow(tmp_path, "fetch", "-n")

        entry["sources"]["gone"]["optional"] = entry["test_sets"]["changed"]["optional"] = False
        said = workflow(tmp_path, "fetch", "--keep-going", config=config, succeeds=False)
    assert "It is needed by languages.uno.sources.gone. To go on without, set 'optional: true'" in said
    assert "is expected. It is needed by languages.uno.test_sets.changed." in said
