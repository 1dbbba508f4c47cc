import gzip
import hashlib
import io
import random
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from parlata.config.base import File
from parlata.config.wikipedia import Wikimedia
from parlata.errors import ParlataError
from parlata.fetch import http
from parlata.fetch.download import download, unpack
from parlata.fetch.wikimedia import download_dump
from server import serving

CONTENT = random.Random(0).randbytes(50_000)
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0.001)
    with serving() as server:
        server.files["/data"] = CONTENT
        yield server


@pytest.fixture
def get(server, tmp_path):
    def get(path="/data", **keys):
        destination = tmp_path / "got" / path[1:]
        download(File(url=server.url + path, **keys), destination, tmp_path)
        return destination.read_bytes()

    return get


def interrupt(server, get, **keys):
    """Leave the first 20,000 bytes behind, as a job that was killed would."""
    server.faults["/data"] = [20_000, (403, {})]
    with pytest.raises(ParlataError):
        get(**keys)
    server.requests.clear()


def ranges(server):
    return [headers.get("Range") for _, headers in server.asked("/data")]


def test_a_download_names_the_program(server, get):
    assert get(checksum=f"sha256:{CHECKSUM.upper()}") == CONTENT
    assert server.asked("/data")[0][1]["User-Agent"].startswith("ParlataBot/")


def test_truncated_replies_are_resumed_for_as_long_as_they_gain(server, get):
    server.faults["/data"] = [5000] * 8
    assert get() == CONTENT
    assert ranges(server) == [None, *(f"bytes={5000 * n}-" for n in range(1, 9))]


@pytest.mark.parametrize("keys", [{}, {"checksum": CHECKSUM}])
def test_a_later_job_resumes(server, get, tmp_path, keys):
    interrupt(server, get, **keys)
    assert not (tmp_path / "got" / "data").exists()
    assert get(**keys) == CONTENT
    assert ranges(server) == ["bytes=20000-"]


def test_a_file_that_changed_meanwhile_is_not_spliced(server, get):
    interrupt(server, get)
    server.files["/data"] = CONTENT[::-1]
    assert get() == CONTENT[::-1]


def test_a_server_that_ignores_ranges_starts_over(server, get):
    interrupt(server, get)
    server.ranges = False
    assert get() == CONTENT


@pytest.mark.parametrize("kept", [b"x" * 20_000, CONTENT, CONTENT + b"x"], ids=["damaged", "whole", "long"])
def test_any_kept_part_ends_as_the_right_file(server, get, tmp_path, kept):
    interrupt(server, get, checksum=CHECKSUM)
    (tmp_path / "partial" / File(url=f"{server.url}/data", checksum=CHECKSUM).key).write_bytes(kept)
    assert get(checksum=CHECKSUM) == CONTENT


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(server, get, as_date):
    server.faults["/data"] = [
        (429, {"Retry-After": formatdate(time.time() + 2, usegmt=True) if as_date else 1})
    ]
    assert get() == CONTENT
    (refused, _), (served, _) = server.asked("/data")
    assert served - refused > 0.9


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([(403, {})], "refused .403"),
        ([(404, {})], "does not exist"),
        ([(503, {"Retry-After": 7200})], "wait 120 minutes"),
        ([(503, {})] * http.MAX_FAILURES, "could not be downloaded: 503"),
    ],
)
def test_a_hopeless_download_stops_asking(server, get, faults, message):
    server.faults["/data"] = list(faults)
    with pytest.raises(ParlataError, match=message):
        get()
    assert len(server.requests) == len(faults)


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        (b"", {}, "empty file"),
        (b"\n<!DOCTYPE html><p>Sign in", {}, "web page"),
        (b"other", {"checksum": CHECKSUM}, f"{CHECKSUM} is expected"),
    ],
)
def test_the_wrong_file_is_refused_and_not_kept(server, get, tmp_path, content, keys, message):
    server.files["/data"] = content
    with pytest.raises(ParlataError, match=message):
        get(**keys)
    assert not (tmp_path / "got" / "data").exists()
    assert not list((tmp_path / "partial").iterdir())


def test_transport_compression_is_undone_except_for_a_gzip_file(server, get):
    packed = gzip.compress(CONTENT)
    for path in ("/a.tsv", "/a.tsv.gz"):
        server.faults[path] = [(200, {"Content-Encoding": "gzip"}, packed)]
    assert (get("/a.tsv"), get("/a.tsv.gz")) == (CONTENT, packed)


def test_jobs_take_turns_at_a_host(server, get):
    server.files |= {f"/{n}": CONTENT for n in range(4)}
    server.delay = 0.05
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(get, [f"/{n}" for n in range(4)])) == [CONTENT] * 4
    assert not server.overlapped


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_unpack(tmp_path, kind):
    archive = tmp_path / f"all.{kind}"
    if kind == "zip":
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr("set/dev.txt", CONTENT)
    else:
        with tarfile.open(archive, "w:gz") as tar:
            entry = tarfile.TarInfo("./set/dev.txt")
            entry.size = len(CONTENT)
            tar.addfile(entry, io.BytesIO(CONTENT))
    unpack(archive, "set/dev.txt", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == CONTENT
    with pytest.raises(ParlataError, match="holds no file 'dev'"):
        unpack(archive, "dev", tmp_path / "out")
    archive.write_bytes(archive.read_bytes()[:20_000])
    with pytest.raises(ParlataError, match="not a whole"):
        unpack(archive, "set/dev.txt", tmp_path / "out")


def publish(server, date, **options):
    parts = {f"xwiki-{date}-part{n}.xml.bz2": f"{date} {n}".encode() for n in (1, 2)}
    links = {f"xwiki-{date}-langlinks.sql.gz": b"links"}
    server.publish("xwiki", date, {"articlesmultistreamdump": parts, "langlinkstable": links}, **options)


@pytest.fixture
def dump(server, tmp_path):
    def dump(date, wiki="xwiki"):
        folder = tmp_path / f"job{len(list(tmp_path.iterdir()))}"
        settings = Wikimedia(mirror=f"{server.url}/", contact="a test")
        download_dump(wiki, date, "articles", settings, tmp_path, folder)
        return [file.read_text() for file in sorted(folder.iterdir())]

    return dump


def test_latest_is_the_newest_finished_dump_and_stays_so(server, dump):
    publish(server, "20260101")
    publish(server, "20260201")
    publish(server, "20260301", status="in-progress")
    assert dump("latest") == ["20260201 1", "20260201 2"]
    assert all("(a test)" in headers["User-Agent"] for _, _, headers in server.requests)
    publish(server, "20260401")
    server.requests.clear()
    assert dump("latest") == dump("20260201") == ["20260201 1", "20260201 2"]
    assert not server.requests


def test_a_date_that_is_gone_or_unfinished_says_what_to_do(server, dump):
    publish(server, "20260201")
    publish(server, "20260301", status="waiting")
    with pytest.raises(ParlataError, match=r"no whole dump of 20250101.*20260301, 20260201.*'latest'"):
        dump("20250101")
    with pytest.raises(ParlataError, match="has not finished"):
        dump("20260301")
    with pytest.raises(ParlataError, match="Check the wiki's code"):
        dump("latest", wiki="nowiki")


def test_a_dump_is_held_to_its_published_checksum(server, dump):
    publish(server, "20260201")
    server.files["/xwiki/20260201/xwiki-20260201-part2.xml.bz2"] = b"damaged"
    with pytest.raises(ParlataError, match=r"part2\.xml\.bz2 has the checksum"):
        dump("20260201")
