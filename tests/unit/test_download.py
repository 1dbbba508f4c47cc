import datetime
import gzip
import hashlib
import io
import random
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from parlata.config.base import File
from parlata.config.wikipedia import Wikimedia
from parlata.errors import ParlataError
from parlata.fetch import http
from parlata.fetch.download import download
from parlata.fetch.wikimedia import download_dump
from parlata.sources.formats.archives import unpack
from server import HANG_UP, serving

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


def publish(server, date, articles=True, **options):
    parts = {f"xwiki-{date}-part{n}.xml.bz2": f"{date} {n}".encode() for n in (1, 2)}
    links = {f"xwiki-{date}-langlinks.sql.gz": f"{date} links".encode()}
    jobs = {"articlesmultistreamdump": parts if articles else {}, "langlinkstable": links}
    server.publish("xwiki", date, jobs, **options)


def export(server, date, **options):
    parts = {f"xwiki-{date}-{ids}.xml.bz2": f"{date} {ids}".encode() for ids in ("p1p8", "p9p20")}
    server.export("xwiki", date, parts, **options)


def months_ago(count):
    day = datetime.date.today().replace(day=1)
    for _ in range(count):
        day = (day - datetime.timedelta(1)).replace(day=1)
    return day


@pytest.fixture
def dump(server, tmp_path):
    def dump(date, content="articles", wiki="xwiki", mirror="/"):
        folder = tmp_path / f"job{len(list(tmp_path.iterdir()))}"
        settings = Wikimedia(mirror=server.url + mirror, contact="a test")
        download_dump(wiki, date, content, settings, tmp_path, folder)
        return [file.read_text() for file in sorted(folder.glob("*wiki*"))]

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
    export(server, "2026-03-01")
    folder = "/other/mediawiki_content_current/xwiki/2026-03-01/xml/bzip2"
    server.files[f"{folder}/xwiki-2026-03-01-p9p20.xml.bz2"] = b"damaged"
    with pytest.raises(ParlataError, match=r"p9p20\.xml\.bz2 has the checksum"):
        dump("20260301")


@pytest.mark.parametrize("listed", [True, False])
def test_latest_is_the_newest_complete_edition_of_either_kind(server, dump, listed):
    publish(server, f"{months_ago(2):%Y%m%d}")
    publish(server, tables_only := f"{months_ago(0):%Y%m%d}", articles=False)
    export(server, exported := str(months_ago(1)), listed=listed)
    export(server, str(months_ago(0)), complete=False, listed=listed)
    assert dump("latest") == [f"{exported} p1p8", f"{exported} p9p20"]
    assert dump("latest", "langlinks") == [f"{tables_only} links"]


def test_a_date_takes_its_classic_dump_or_else_its_export_with_the_nearest_links(server, dump, capsys):
    for date in ("20260101", "20260501"):
        publish(server, date)
    for date in ("2026-01-01", "2026-04-01"):
        export(server, date)
    assert dump("20260101") == ["20260101 1", "20260101 2"]
    assert dump("20260401") == ["2026-04-01 p1p8", "2026-04-01 p9p20"]
    assert dump("20260401", "langlinks") == ["20260501 links"]
    assert "no langlinks of 20260401, so those of 20260501 are used" in capsys.readouterr().err


def test_a_mirror_has_its_exports_beside_its_dumps(server, dump):
    export(server, "2026-04-01")
    assert dump("latest", mirror="/dumps/") == ["2026-04-01 p1p8", "2026-04-01 p9p20"]


@pytest.mark.parametrize(("months", "warned"), [(1, False), (5, True)])
def test_an_old_latest_is_said_to_be_old(server, dump, capsys, months, warned):
    publish(server, f"{months_ago(months):%Y%m%d}")
    dump("latest")
    assert ("months old" in capsys.readouterr().err) == warned


@pytest.mark.parametrize("path", ["", "20260201/dumpstatus.json", "20260201/xwiki-20260201-part1.xml.bz2"])
def test_a_403_names_the_contact(server, dump, path):
    publish(server, "20260201")
    server.faults[f"/xwiki/{path}"] = [(403, {})]
    with pytest.raises(ParlataError, match=r"403.*'wikimedia\.contact'"):
        dump("latest")
    assert len(server.asked(f"/xwiki/{path}")) == 1


def test_a_busy_server_gets_minutes_and_one_that_hangs_up_seconds(server, get, monkeypatch):
    pauses = []
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 1)
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=pauses.append))
    server.faults["/data"] = [(503, {})] * 10
    assert get() == CONTENT
    assert sum(pauses) > 600
    pauses.clear()
    server.faults["/other"] = [HANG_UP] * 10
    with pytest.raises(ParlataError, match="could not be downloaded"):
        get("/other")
    assert sum(pauses) < 30
