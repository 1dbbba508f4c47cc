"""Download a file, check it, and take members out of archives."""

import shutil
import tarfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import requests

from parlata.config.base import HASHES, File
from parlata.errors import ParlataError
from parlata.files import file_digest, plain_suffix
from parlata.progress import progress

USER_AGENT = f"ParlataBot/{version('parlata')} requests/{requests.__version__}"


def download(file: File, destination: Path) -> None:
    url = str(file.url)
    try:
        with requests.get(url, headers={"User-Agent": USER_AGENT}, stream=True, timeout=60) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            with destination.open("wb") as out, progress(None, file.name, total=size, unit="B") as bar:
                for chunk in response.iter_content(1 << 20):
                    bar.update(out.write(chunk))
    except requests.RequestException as error:
        raise ParlataError(f"{url} could not be downloaded: {error}") from error
    _check(file, destination)


def _check(file: File, downloaded: Path) -> None:
    if file.checksum:
        expected = file.checksum.rpartition(":")[2].lower()
        found = file_digest(downloaded, HASHES[len(expected)])
        if found != expected:
            raise ParlataError(f"{file.url} has the checksum {found}, but the config expects {expected}.")
    with downloaded.open("rb") as content:
        opening = content.read(512).lstrip().lower()
    if not opening:
        raise ParlataError(f"{file.url} gave an empty file.")
    if opening.startswith((b"<!doctype html", b"<html")) and plain_suffix(downloaded) != ".html":
        raise ParlataError(f"{file.url} gave a web page, not the file. Give the address of the raw file.")


def unpack(archive: Path, member: str, destination: Path) -> None:
    """Copy one file out of a tar or zip archive."""
    try:
        with destination.open("wb") as out:
            if zipfile.is_zipfile(archive):
                with zipfile.ZipFile(archive) as zipped:
                    if member in zipped.namelist():
                        return shutil.copyfileobj(zipped.open(member), out)
            else:
                with tarfile.open(archive) as tar:
                    for entry in tar:
                        if Path(entry.name) == Path(member) and (content := tar.extractfile(entry)):
                            return shutil.copyfileobj(content, out)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise ParlataError(f"{archive} is not a whole tar or zip archive.") from error
    raise ParlataError(f"{archive} holds no file '{member}'.")
