"""What all source types have in common."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from parlata.config.base import File, LanguageCode, Settings
from parlata.config.filters import CURATED, Filters


class Dispensable(Settings):
    """A block that names files, which a run may be allowed to go without."""

    optional: bool = False
    """Go on without it, and say so, when its files are not on this machine or cannot be downloaded."""

    def absences(self) -> Iterator[tuple[str, str]]:
        """Each key whose file is missing, with a sentence that says so."""
        for key, file in self.files():
            if not files_in(file):
                yield key, f"{file.path} is an empty folder."
            if file.path and not Path(file.path).exists():
                path = Path(file.path)
                close = get_close_matches(path.name, (one.name for one in path.parent.glob("*")), 1, 0.85)
                yield key, f"{path} does not exist." + "".join(f" There is '{name}'." for name in close)


class Input(Dispensable):
    """Keys of every source and test set."""

    partner: LanguageCode | None = None
    """The other language of the pairs."""
    licence: str | None = None
    """Its terms of use, and whom to credit. Data cards and model cards quote this."""
    redistributable: bool = False
    """Whether a release may contain its text."""

    @classmethod
    def keys_allowed(cls) -> list[str]:
        return [*cls.model_fields, *(key.replace("path", "url") for key in cls.model_fields if "path" in key)]

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        """`url`, `checksum` and `member` can stand beside the other keys, and so can `partner_url`."""
        if not isinstance(given, dict):
            return given
        given = dict(given)
        for side in ("", "partner_"):
            if f"{side}path" in cls.model_fields and f"{side}url" in given:
                if f"{side}path" in given:
                    raise ValueError(f"give either '{side}path' or '{side}url'.")
                keys = (key for key in ("url", "checksum", "member") if side + key in given)
                given[f"{side}path"] = {key: given.pop(side + key) for key in keys}
            elif f"{side}member" in given and isinstance(archive := given.get(f"{side}path"), str):
                given[f"{side}path"] = File.spelled_out(archive) | {"member": given.pop(f"{side}member")}
        return given

    def languages(self, own: str) -> tuple[str, str] | None:
        """The two languages of its pairs under the language entry `own`; None if it has no pairs."""
        return (own, self.partner) if self.partner else None


class Source(Input):
    """Keys of every source."""

    default_filters: ClassVar[Filters] = CURATED

    type: str
    filters: Filters = Field(default_factory=Filters)
    """Changes to the source type's defaults for cleaning pairs. They do not apply to monolingual text."""

    @property
    def needs_encoder(self) -> bool:
        return self.partner is not None

    def monolingual_languages(self, own: str) -> set[str]:
        """The languages in which it can give unaligned text."""
        return {own, self.partner or own}

    def cleaning(self) -> Filters:
        return self.filters.over(self.default_filters)


def is_visible(path: Path) -> bool:
    """Not a hidden file, an office program's lock, or what a Mac adds to an archive."""
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def files_in(file: File) -> list[File]:
    """The file itself or, for a folder, the visible files under it."""
    if not file.path or not Path(file.path).is_dir():
        return [file]
    folder = Path(file.path)
    return [
        File(path=str(path))
        for path in sorted(folder.rglob("*"))
        if path.is_file() and is_visible(path.relative_to(folder))
    ]
