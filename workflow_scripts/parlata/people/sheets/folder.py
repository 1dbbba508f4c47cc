"""Where people put their files."""

from functools import cache
from pathlib import Path

from parlata.config.base import File
from parlata.config.source import files_in
from parlata.io.files import file_digest

TABLE_NAME = "corrections"
_BACKUPS = ("~", ".bak")
_LITTER = ("thumbs.db", "desktop.ini")


@cache
def digests(folder: str) -> dict[str, str]:
    """Each file's digest by its name. As a param, this notices a sheet replaced by one with an older date."""
    found = files_in(File(path=folder)) if Path(folder).is_dir() else []
    paths = (Path(str(file.path)) for file in found if file.name.lower() not in _LITTER)
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}


def correction_tables(store: str, named: str | None) -> list[Path]:
    """The table that the config names, and any in the language's folder in the store."""
    stored = sorted(Path(store).glob("*.*"))
    found = [x for x in stored if x.stem.casefold() == TABLE_NAME and not x.name.endswith(_BACKUPS)]
    given = [Path(named).expanduser()] if named else []
    return list({path.resolve(): path for path in (*given, *found)}.values())
