"""Check the project's language packs before any job starts."""

from difflib import get_close_matches
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from parlata.config.base import LanguageCode
from parlata.config.reading import mistake
from parlata.sources.wikipedia.conventions import Pack
from parlata.text.languages import language
from parlata.text.pack_lists import pack_entries
from parlata.text.packs import PROJECT_PACKS, pack_files, read_pack
from parlata.text.spelling_rules import rules_of

_LISTS = ("abbreviations.txt", "compounds.txt")
_FILES = ("pack.yaml", "spelling.yaml", "wikipedia.yaml", *_LISTS)


def check_packs() -> None:
    for folder in sorted(PROJECT_PACKS.glob("[!._]*")):
        if folder.is_dir():
            _check_names(folder)
            language(folder.name)
            rules_of(folder.name)
            read_pack(Pack, pack_files(folder.name, "wikipedia.yaml"))
            for name in _LISTS:
                pack_entries(folder.name, name)
        elif folder.suffix in (".yaml", ".yml"):
            raise mistake(folder, f"a pack is a folder, as in {PROJECT_PACKS / folder.stem}/pack.yaml.")


def _check_names(folder: Path) -> None:
    """A misnamed folder or file would never be read."""
    try:
        TypeAdapter(LanguageCode).validate_python(folder.name)
    except ValidationError as error:
        raise mistake(folder, str(error.errors()[0]["ctx"]["error"])) from None
    names = {path.name for path in folder.glob("[!.]*")}
    for name in sorted(names.difference(_FILES)):
        for meant in set(get_close_matches(name.lower(), _FILES, n=1, cutoff=0.75)) - names:
            raise mistake(folder, f"'{name}' is not read. Did you mean '{meant}'?")
