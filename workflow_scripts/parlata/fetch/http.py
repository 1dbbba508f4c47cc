"""A polite client: it names itself, keeps to one connection a host, waits when told to, and resumes."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock

from parlata.errors import ParlataError
from parlata.io.files import short_digest
from parlata.runtime.progress import progress, tell

Result = TypeVar("Result")
log = logging.getLogger(__name__)

# Failures in a row, with no byte gained. The pauses between them double, and add up to 17 minutes for a
# busy server, but to 15 seconds where none can be reached: that is usually a machine with no network.
MAX_FAILURES, MAX_UNREACHABLE = 11, 5
MAX_WAIT_SECONDS = 1800
FIRST_WAIT_SECONDS = 1.0
CONNECTING_SECONDS = 15
_PASSING = {408, 429, 500, 502, 503, 504}


class NotFound(ParlataError):
    """The server has nothing at this address."""


class Forbidden(ParlataError):
    """The server answered 403."""


class Unreachable(ParlataError):
    """No server answered."""


class _TryAgain(Exception):
    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


@dataclass
class Client:
    """All jobs that share the `downloads` folder take turns at each host."""

    downloads: Path
    contact: str = ""
    tries: int = MAX_FAILURES
    silence: float = 60  # A try fails when the server has sent nothing for so many seconds.

    def text(self, url: str) -> str:
        def attempt() -> str:
            with self._get(url, {}) as response:
                return response.content.decode(errors="replace")

        return self._persist(url, attempt, lambda: 0)

    def save(self, url: str, partial: Path, verified: bool) -> None:
        """Complete the file `partial`, which an earlier call or a killed job may have begun.

        Unless the caller has it `verified`, it is resumed only if the server vouches that it is unchanged.
        """
        stamp = partial.with_name(f"{partial.name}.stamp")
        partial.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
        self._persist(
            url, lambda: self._extend(url, partial, stamp, verified), lambda: partial.stat().st_size
        )
        stamp.unlink(missing_ok=True)

    def _extend(self, url: str, partial: Path, stamp: Path, verified: bool) -> None:
        validator = stamp.read_text() if stamp.exists() else ""
        held = partial.stat().st_size if verified or validator else 0
        asked = {"Range": f"bytes={held}-", "If-Range": validator} if held else {}
        with self._get(url, {name: value for name, value in asked.items() if value}) as response:
            reply = response.headers
            if response.status_code == 416 and reply.get("Content-Range") == f"bytes */{held}":
                return
            if response.status_code == 200:
                held = 0
            elif not reply.get("Content-Range", "").startswith(f"bytes {held}-"):
                partial.write_bytes(b"")
                raise _TryAgain("the server did not resume where it was asked to")
            # Some servers label a .gz file as compressed for transport; it must stay as it is.
            decode = "Content-Encoding" in reply and not urlsplit(url).path.endswith("gz")
            strong_tag = "" if reply.get("ETag", "").startswith("W/") else reply.get("ETag")
            size = held + int(reply.get("Content-Length", 0))
            with (
                partial.open("ab" if held else "wb", buffering=0) as out,
                progress(
                    None, url.rpartition("/")[2], total=size, initial=held, unit="B", unit_scale=True
                ) as bar,
            ):
                stamp.write_text("" if decode else strong_tag or reply.get("Last-Modified", ""))
                while chunk := response.raw.read1(1 << 20, decode_content=decode):
                    bar.update(out.write(chunk))

    def _get(self, url: str, headers: dict[str, str]) -> requests.Response:
        contact = f" ({self.contact})" if self.contact else ""
        agent = f"ParlataBot/{version('parlata')}{contact} requests/{requests.__version__}"
        sent = {"User-Agent": agent, "Accept-Encoding": "identity", **headers}
        response = requests.get(url, headers=sent, stream=True, timeout=(CONNECTING_SECONDS, self.silence))
        if response.ok or (response.status_code == 416 and "Range" in headers):
            return response
        response.close()
        status = f"{response.status_code} {response.reason}"
        if response.status_code in _PASSING:
            raise _TryAgain(status, _seconds(response.headers.get("Retry-After", "")))
        if response.status_code in (404, 410):
            raise NotFound(f"{url} does not exist ({status}).")
        refusal = Forbidden if response.status_code == 403 else ParlataError
        raise refusal(f"{url} was refused ({status}).")

    def _persist(self, url: str, attempt: Callable[[], Result], gained: Callable[[], int]) -> Result:
        # The lock is kept while waiting: a server that asks for a pause means all of our jobs.
        with FileLock(self.downloads / "locks" / short_digest(urlsplit(url).hostname or "")):
            failures, best, answered = 0, gained(), False
            while True:
                try:
                    return attempt()
                except (_TryAgain, requests.RequestException, urllib3.exceptions.HTTPError) as error:
                    failures, best = (0 if gained() > best else failures + 1), max(best, gained())
                    answered |= not isinstance(error, requests.ConnectionError)
                    _wait(url, error, failures, self.tries, answered)


def _wait(url: str, error: Exception, failures: int, tries: int, answered: bool) -> None:
    asked = error.seconds if isinstance(error, _TryAgain) else 0
    if asked > MAX_WAIT_SECONDS:
        raise ParlataError(f"{url}: the server asks to wait {asked / 60:.0f} minutes. Run again then.")
    cause: BaseException = error
    while cause.__context__:  # Each library wraps the last one's message in its own.
        cause = cause.__context__
    if failures >= (tries if answered else min(tries, MAX_UNREACHABLE)):
        raise (ParlataError if answered else Unreachable)(
            f"{url} could not be downloaded: {cause}."
        ) from error
    seconds = max(asked, FIRST_WAIT_SECONDS * 2 ** (failures - 1))
    log.info("%s: %s; waiting %.1f seconds", url, cause, seconds)
    if seconds >= 30:
        tell(f"{url}: {cause}; waiting {seconds:.0f} seconds.")
    time.sleep(seconds)


def _seconds(retry_after: str) -> float:
    """The header gives either seconds or a date."""
    if retry_after.strip().isdigit():
        return int(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return 0
