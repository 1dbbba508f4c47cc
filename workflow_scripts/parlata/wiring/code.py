"""Tie a rule to its function, so that it reruns when that code changes and not when other code does."""

import re
from functools import cache
from pathlib import Path

from parlata import ROOT
from parlata.io.files import file_digest, short_digest
from parlata.text.languages import language
from parlata.text.packs import COMMON_SPELLING, pack_files

_CODE = ROOT / "workflow_scripts"
_IMPORT = re.compile(r"^\s*from (parlata[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Settings reach a job by value, and these others cannot change a result.
_NOT_TRACKED = ("parlata.config", "parlata.errors", "parlata.runtime.progress")


def job(function: str, track_code: bool = True) -> dict[str, str]:
    """The `job` param for a function such as `corpus.clean:clean_pairs`."""
    module = f"parlata.{function.partition(':')[0]}"
    files = sorted(_imported_files(module)) if track_code else []
    return {"function": f"parlata.{function}", "code": short_digest(*map(_digest, files))}


def packs(*languages: str | None, files: tuple[str, ...] = ("pack.yaml",)) -> list[str]:
    """The `packs` input of a rule whose result depends on these files of these languages' packs."""
    return [str(path) for code in languages if code for name in files for path in pack_files(code, name)]


def splitting_packs(*languages: str, also: tuple[str, ...] = ()) -> list[str]:
    """The same for a rule that splits sentences. Relatives lend their word lists."""
    codes = dict.fromkeys(code for own in languages for code in (own, *language(own).relatives))
    return packs(*codes, files=("pack.yaml", "abbreviations.txt", *also))


def spelling_packs(*languages: str) -> list[str]:
    """The same for a rule that respells text."""
    return [str(COMMON_SPELLING), *packs(*languages, files=("pack.yaml", "spelling.yaml"))]


_digest = cache(file_digest)


def _imported_files(module: str) -> set[Path]:
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _CODE.joinpath(*name.split(".")).with_suffix(".py")
        if path not in found and not name.startswith(_NOT_TRACKED) and path.exists():
            found.add(path)
            waiting += _imports(path)
    return found


@cache
def _imports(path: Path) -> list[str]:
    """Every module of ours that the file may import: a name after `import` can be one too."""
    found = _IMPORT.findall(path.read_text(encoding="utf-8"))
    return [
        name
        for module, names in found
        for name in (module, *(f"{module}.{part}" for part in re.findall(r"\w+", names)))
    ]
