"""The server, through real connections on loopback."""

import gzip
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest
import requests
from libretranslatepy import LibreTranslateAPI

import invented
from parlata import ROOT
from parlata.documents.passages import Translator
from parlata.errors import ParlataError
from parlata.evaluate import columns
from parlata.io.files import read_json, write_json
from parlata.io.tables import write_table
from parlata.models.decoder import Decoder
from parlata.models.store.versions import Shelf
from parlata.people.review import suggestions
from parlata.server import limits
from parlata.server.app import make_app
from parlata.server.batches import Batches
from parlata.server.command import listening, service_of, store_near
from parlata.server.limits import Allowances
from parlata.server.quality import Measurement, measurements
from parlata.server.service import Service
from serving import served

MODEL = ROOT / "tests/stored/model-format-1"
ASKED = {"q": "Ribi lamura narole.", "source": "uno", "target": "duo"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="module")
def url(store):
    with served(service_of(MODEL, store, Allowances())) as address:
        yield address


def shouting(*directions, **options):
    """A service whose model writes the target's code, and then the text in capitals."""
    translators = {
        way: Translator(lambda lines, way=way: [f"{way[1]}:{line.upper()}" for line in lines], way)
        for way in directions or [("ita", "scn")]
    }
    return Service("shouting", "scn", translators, **options)


def test_a_real_libretranslate_client_works(url):
    client = LibreTranslateAPI(url, api_key="not needed")
    assert {one["code"]: one["targets"] for one in client.languages()} == {"uno": ["duo"], "duo": ["uno"]}
    assert client.translate("Ribi lamura narole. 👍\n\n  a@b.org", "uno", "duo") == (
        "Zukizo vugozovu tifako. 👍\n\n  a@b.org"
    )
    assert client.translate("Ribi lamura narole.", "auto", "duo") == "Zukizo vugozovu tifako."
    with pytest.raises(HTTPError, match="400"):
        client.translate("Hello", "en", "duo")


def test_lists_html_and_codes_of_either_length():
    client = make_app(shouting()).test_client()
    assert client.get("/languages").json == [
        {"code": "it", "name": "Italian", "targets": ["scn"]},
        {"code": "scn", "name": "Sicilian", "targets": []},
    ]
    asked = {"q": ["<p id=a>b &lt;</p>", "c"], "source": "auto", "target": "scn", "format": "html"}
    assert client.post("/translate", json=asked | {"alternatives": 2}).json == {
        "translatedText": ["<p id=a>scn:B &lt;</p>", "scn:C"],
        "detectedLanguage": [{"language": "it", "confidence": 0}] * 2,
        "alternatives": [[], []],
    }
    for source in ("it", "ita", "it-IT"):
        answer = client.post("/translate", data={"q": "a", "source": source, "target": "scn"})
        assert answer.json == {"translatedText": "scn:A"}
    refused = client.post("/translate", data={"q": "a", "source": "scn", "target": "it"})
    assert refused.json == {"error": "The model does not translate from Sicilian into Italian."}


def test_auto_chooses_among_several_sources():
    service = shouting(("ita", "scn"), ("eng", "scn"))
    assert service.direction("auto", "scn", "The school is closed today.") == ("eng", "scn")


def test_twenty_users_at_once_each_get_their_own_answers(url):
    pairs, decoder = invented.pairs(100, seed=5), Decoder(MODEL, threads=1)
    ways = [("uno", "duo"), ("duo", "uno")]
    work = [(f"{pair.texts[n % 2]} u{n}@example.org", ways[n % 2]) for n, pair in enumerate(pairs)]

    def ask(job):
        return LibreTranslateAPI(url).translate(job[0], *job[1])

    with ThreadPoolExecutor(20) as users:
        answers = list(users.map(ask, work))
    assert answers == [decoder.translate([text], way, 4)[0] for text, way in work]


def test_those_who_wait_share_a_batch_and_one_failure_is_only_its_own():
    batches, busy, free = [], threading.Event(), threading.Event()

    def model(lines):
        batches.append(sorted(lines))
        busy.set()
        free.wait()
        return [str(1 / int(line)) for line in lines]

    way = ("ita", "scn")
    queue = Batches({way: Translator(model, way)})
    with ThreadPoolExecutor(3) as users:
        first = users.submit(queue.translate, ["1"], way)
        busy.wait()
        bad, good = (users.submit(queue.translate, [line], way) for line in "02")
        while len(queue._waiting[way]) < 2:
            free.wait(0.01)
        free.set()
    assert (first.result(), good.result(), batches[1]) == (["1.0"], ["0.5"], ["0", "2"])
    assert isinstance(bad.exception(), ZeroDivisionError)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (json.dumps(ASKED | {"q": "a" * 5001}), 413, "5,001 characters, and the limit is 5,000"),
        (json.dumps(ASKED | {"q": [""] * 5001}), 413, "the limit is 5,000"),
        (json.dumps(ASKED | {"q": "a" * 300_000}), 413, "The limits are 5,000 characters"),
        (json.dumps({"source": "uno", "target": "duo"}), 400, "'q' is missing"),
        (json.dumps(ASKED | {"q": 7}), 400, "'q' cannot be used"),
        (json.dumps(ASKED | {"format": "pdf"}), 400, "'format' cannot be used"),
        (json.dumps(ASKED | {"q": "\ud800"}), 400, "the body cannot be used"),
        (json.dumps(ASKED | {"target": "xx"}), 400, "'xx' is not supported. These are: duo, uno."),
        ("[" * 5000, 400, "the body cannot be used"),
    ],
    ids=range(9),
)
def test_bad_requests_are_refused_with_their_cause(url, body, status, message):
    answer = requests.post(f"{url}/translate", body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and message in answer.json()["error"]


def test_each_address_has_its_own_rate_also_behind_a_proxy():
    with served(shouting(allowances=Allowances(10_000)), behind_proxy=True) as address:

        def ask(reader, characters):
            asked = {"q": "a" * characters, "source": "it", "target": "scn"}
            return requests.post(f"{address}/translate", asked, headers={"X-Forwarded-For": reader})

        answers = [ask("192.0.2.1", size) for size in (4000, 4000, 4000, 10)] + [ask("192.0.2.2", 4000)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 200]
    assert "The limit is 10,000 characters a minute" in answers[2].json()["error"]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 60


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.org"}, 403),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "moz-extension://an-add-on"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
    ],
)
def test_other_sites_cannot_use_it_through_a_browser(url, headers, status):
    assert requests.post(f"{url}/translate", ASKED, headers=headers).status_code == status


def test_a_file_comes_back_under_a_name_of_its_own(url):
    file = ("../città.MD", "# Ribi lamura narole\n")
    answer = requests.post(f"{url}/document", ASKED, files={"file": file})
    assert answer.content == b"# Zukizo vugozovu tifako\n"
    assert answer.headers["Content-Disposition"].endswith("''citt%C3%A0.duo.MD")
    assert answer.headers["Content-Type"] == "application/octet-stream"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-", "a.pdf is not of a kind that can be translated"),
        ("a.docx", b"cut", "a.docx is not a whole DOCX document"),
        ("a.txt", b"a" * 200_001, "the limit is 200,000"),
        ("a.md", gzip.compress(b" " * 3_000_000), "a.md holds more than 2 MB"),
        ("a.docx", b" " * 11_000_000, "10 MB for a file"),
    ],
    ids=range(5),
)
def test_bad_files_are_refused_with_their_cause(url, name, content, message):
    answer = requests.post(f"{url}/document", ASKED, files={"file": (name, content)})
    assert answer.status_code in (400, 413) and message in answer.json()["error"]


def test_a_file_past_the_number_at_once_is_told_to_wait(monkeypatch):
    monkeypatch.setattr(limits, "FILES_AT_ONCE", 1)
    service = shouting()

    def send():
        data = {"source": "it", "target": "scn", "file": (io.BytesIO(b"a"), "a.txt")}
        return make_app(service).test_client().post("/document", data=data).status_code

    with service.allowances.place_for_a_file():
        assert send() == 503
    assert send() == 200


def test_a_suggestion_is_kept_once_and_with_nothing_about_its_reader(url, store, monkeypatch):
    def suggest(text):
        return requests.post(f"{url}/suggest", ASKED | {"s": text})

    assert [suggest(text).json() for text in ("Zukizo\t<b>.", "Zukizo <b>. ")] == [{"success": True}] * 2
    (path,) = (store / "uno/suggestions").iterdir()
    kept = json.loads(path.read_text())
    assert set(kept) == {"format", "source", "target", "text", "translation", "model", "day"}
    assert (kept["text"], kept["translation"]) == (ASKED["q"], "Zukizo <b>.")
    assert suggest(" \n").status_code == 400
    monkeypatch.setattr(suggestions, "MOST_KEPT", 1)
    assert "1 suggestions, which is the limit" in suggest("Another.").json()["error"]
    assert make_app(shouting()).test_client().post("/suggest", json=ASKED).status_code == 403


def test_a_stored_suggestion_of_format_1_opens_and_a_damaged_one_is_named(tmp_path):
    (path,) = (ROOT / "tests/stored/suggestion-format-1").iterdir()
    assert [pair.texts for pair in suggestions.read_suggestion(path).pairs(("uno", "duo"))] == [
        ("=Ribi lamura narolè.", "Zukizo vugozovu tifako."),
        ("Narole ribi!", "Tifako zukizo!"),
    ]
    (tmp_path / "cut.json").write_bytes(path.read_bytes()[:50])
    with pytest.raises(ParlataError, match=r"cut\.json is damaged"):
        suggestions.read_suggestion(tmp_path / "cut.json")


def scored(folder, score, verdict):
    """A project's model, with scores that were made after it."""
    model = shutil.copytree(MODEL, folder / "results/uno/models/tiny")
    where = ["test", "uno-duo", "raw", "all", "all"]
    rows = [
        [name, *where, metric, str(own), str(own - 1), str(own + 1), "test:abcd"]
        for name, own in (("copy", 20), ("tiny", score), ("other", 99))
        for metric in columns.CHRF_METRICS
    ]
    write_table(model.parents[1] / "scores.tsv", columns.SCORES, rows)
    tests = (["tiny", "copy", *where, metric, *"00000", verdict] for metric in columns.CHRF_METRICS)
    write_table(model.parents[1] / "comparisons.tsv", columns.COMPARISONS, tests)
    return model


@pytest.mark.parametrize(
    ("score", "tested", "verdict", "words"),
    [
        (60, "better", "better", "Clearly better"),
        (21, "unclear", "unclear", "Not clearly better"),
        (19, "unclear", "worse", "No better"),
    ],
)
def test_the_page_gives_the_verdict_of_the_paired_test(tmp_path, score, tested, verdict, words):
    service = service_of(scored(tmp_path, score, tested), None, Allowances())
    assert service.measurements == [Measurement("test", "uno-duo", score, score - 1, score + 1, 20, verdict)]
    page = make_app(service).test_client().get("/").text
    assert page.count(words) == page.count("No measurement came with this model") == 1


def test_scores_of_an_earlier_model_are_not_shown_but_a_kept_version_s_own_are(tmp_path):
    model, store = scored(tmp_path, 60, "better"), tmp_path / "results-store/uno"
    scores, shelf = model.parents[1] / "scores.tsv", Shelf(store, "tiny")
    shelf.keep(model, scores)
    (kept,) = shelf.versions()
    os.utime(scores, (0, 0))
    assert measurements(model, None) == []
    assert measurements(model, store)[0].verdict == "better"
    assert measurements(kept.folder, store) == [Measurement("test", "uno-duo", 60, 59, 61, None, "untested")]
    assert store_near(model) == store_near(kept.folder) == store.parent
    (tmp_path / "parlata.yaml").write_text("store: kept")
    assert store_near(model) == tmp_path / "kept"


def test_an_export_brings_its_scores_unless_a_part_of_it_was_withheld(tmp_path):
    model = scored(tmp_path, 60, "better")
    export = shutil.copytree(model, tmp_path / "elsewhere")
    for table in model.parents[1].glob("*.tsv"):
        shutil.copy(table, export)
    record = read_json(export / "training.json") | {"name": "tiny"}
    write_json(export / "training.json", record)
    assert measurements(export, None) == measurements(model, None) != []
    write_json(export / "training.json", record | {"phrases": {}})
    assert measurements(export, None) == []


def test_a_port_in_use_is_named(url):
    with pytest.raises(ParlataError, match="Choose another with --port"):
        listening(shouting(), "127.0.0.1", int(url.rpartition(":")[2]))


def test_the_command_listens_on_loopback_and_stops_quietly():
    arguments = [sys.executable, "-m", "parlata", "serve", MODEL, "--port=0"]
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = server.stdout.readline().split()[3]
            assert address.startswith("http://127.0.0.1:")
            assert LibreTranslateAPI(address).translate("Жук", "uno", "duo") == "Жук"
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
    assert server.returncode == 0 and "takes no suggestions" in said
    assert "Traceback" not in said and "Ж" not in said
