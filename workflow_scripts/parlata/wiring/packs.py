"""The `packs` input of a rule whose result depends on language packs."""

from parlata.runtime.fingerprints import fingerprint_of
from parlata.text.languages import language
from parlata.text.packs import COMMON_SPELLING, PACKS, pack_files


def packs(*languages: str | None, files: tuple[str, ...] = ("pack.yaml",)) -> list[str]:
    found = [path for code in languages if code for name in files for path in pack_files(code, name)]
    own = [str(path) for path in found if not path.is_relative_to(PACKS)]
    return [*map(str, found), *([fingerprint_of(own)] if own else [])]


def splitting_packs(*languages: str, also: tuple[str, ...] = ()) -> list[str]:
    """For a rule that splits sentences. Relatives lend their word lists."""
    codes = dict.fromkeys(code for own in languages for code in (own, *language(own).relatives))
    return packs(*codes, files=("pack.yaml", "abbreviations.txt", *also))


def spelling_packs(*languages: str) -> list[str]:
    """For a rule that respells text."""
    return [str(COMMON_SPELLING), *packs(*languages, files=("pack.yaml", "spelling.yaml"))]
