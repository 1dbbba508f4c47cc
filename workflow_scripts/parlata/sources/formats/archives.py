"""The files in a zip or tar archive."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from parlata.config.source import is_visible
from parlata.errors import ParlataError, suggest
from parlata.io.notes import Notes
from parlata.sources.formats.limits import UNPACKING_ERRORS, check_unpacked


def _members(archive: Path) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    """Each plain file, with its name. Links are not followed."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
            check_unpacked(archive, sum(entry.file_size for entry in entries), len(entries))
            yield from ((PurePosixPath(entry.filename), zipped.open(entry)) for entry in entries)
        return
    size = 0
    with tarfile.open(archive) as tar:
        for count, member in enumerate(tar, start=1):
            size += member.size
            check_unpacked(archive, size, count)
            if member.isfile() and (content := tar.extractfile(member)):
                yield PurePosixPath(member.name), content


@contextmanager
def _checked(archive: Path) -> Iterator[None]:
    try:
        yield
    except (*UNPACKING_ERRORS, tarfile.TarError, RuntimeError) as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise ParlataError(f"{archive} is not a whole tar or zip archive ({reason}).") from error


def unpack(archive: Path, member: str, destination: Path) -> None:
    """Copy one file out of the archive."""
    names = []
    with _checked(archive):
        for name, content in _members(archive):
            if name == PurePosixPath(member):
                with destination.open("wb") as out:
                    return shutil.copyfileobj(content, out)
            names.append(str(name))
    raise ParlataError(f"{archive} holds no file '{member}'. {suggest(member, names[:1000])}")


@contextmanager
def unpacked(archive: Path, notes: Notes) -> Iterator[list[Path]]:
    """The archive's visible files, in a temporary folder. Messages name them by the archive instead."""
    with TemporaryDirectory(prefix="parlata-") as temporary:
        folder, files = Path(temporary, archive.name), set()
        with _checked(archive):
            for name, content in _members(archive):
                # No name may lead out of the folder.
                inside = Path(*(part for part in name.parts if part.strip("/") and part != ".."))
                if inside.parts and is_visible(inside):
                    (folder / inside).parent.mkdir(parents=True, exist_ok=True)
                    with (folder / inside).open("wb") as out:
                        shutil.copyfileobj(content, out)
                    files.add(folder / inside)
        try:
            yield sorted(files)
        except ParlataError as error:
            raise type(error)(str(error).replace(str(folder), str(archive))) from error
        finally:
            notes.warnings[:] = [text.replace(str(folder), str(archive)) for text in notes.warnings]
