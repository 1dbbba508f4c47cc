"""What every part of the config shares: refusing unknown keys, names, and files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from iso639 import Lang, is_language
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from parlata.errors import suggest
from parlata.io.files import short_digest

NAME = r"[A-Za-z0-9][A-Za-z0-9_+-]*"
LANGUAGE = r"[a-z][a-z0-9_]+"
# Languages name targets and columns, so they cannot take these words.
RESERVED = {
    "all",
    "cache",
    "corpus",
    "demo",
    "export",
    "fetch",
    "own",
    "partner",
    "rating",
    "proofs",
    "release",
    "review",
    "logs",
    "id",
    "document",
    "location",
    "score",
    "reason",
    "sources",
}
BASELINE = "copy"
DRAWN_TEST = "test"
HASHES = {32: "md5", 40: "sha1", 64: "sha256"}


def _check_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(f"'{name}' names files, so use only unaccented letters, digits, '_', '-' and '+'.")
    return name


def _check_language(code: str) -> str:
    if not re.fullmatch(LANGUAGE, code) or code in RESERVED:
        raise ValueError(f"'{code}' cannot name a language. Use its ISO 639-3 code or a lower-case word.")
    if is_language(code, "pt1"):
        raise ValueError(
            f"languages go by their three-letter codes: write '{Lang(pt1=code).pt3}' for '{code}'."
        )
    return code


Name = Annotated[str, AfterValidator(_check_name)]
LanguageCode = Annotated[str, AfterValidator(_check_language)]


class Settings(BaseModel):
    """A block of the config. A field's docstring is its entry in the schema and the reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        """Turn this block's short forms into its keys."""
        return given

    @classmethod
    def keys_allowed(cls) -> list[str]:
        return list(cls.model_fields)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        given = cls.spelled_out(given)
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.keys_allowed())}")
        return given

    def plain(self) -> dict[str, Any]:
        """The settings as a rule's param, in a form whose changes Snakemake notices."""
        return self.model_dump(mode="json")

    def files(self) -> Iterator[tuple[str, "File"]]:
        """Each file that this block names, with its key."""
        for key, value in self:
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, File):
                    yield key, item


class File(Settings):
    """A path, a URL, or a block with these keys."""

    path: str | None = None
    """A file or folder, relative to the working directory."""
    url: str | None = Field(None, pattern=r"^https?://")
    """An address to download from, instead of `path`."""
    checksum: str | None = None
    """The download's SHA-256, SHA-1 or MD5, in hexadecimal, with or without a prefix like `sha256:`."""
    member: str | None = None
    """The file to take out of a tar or zip archive."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"url" if re.match(r"\w+://", given) else "path": given}
        return given

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        if bool(self.path) == bool(self.url):
            raise ValueError("give either 'path' or 'url'.")
        if self.path and self.checksum:
            raise ValueError("'checksum' goes with 'url'.")
        if self.checksum and not re.fullmatch(
            r"(\w+:)?(?i:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})", self.checksum
        ):
            raise ValueError("'checksum' must be a SHA-256, SHA-1 or MD5 in hexadecimal.")
        if self.path:
            path = (info.context or {}).get("base", Path()) / Path(self.path).expanduser()
            object.__setattr__(self, "path", os.fspath(path))
        return self

    @property
    def name(self) -> str:
        """The file's own name, whose extension tells its format."""
        return (
            PurePosixPath(self.member or self.path or unquote(urlsplit(self.url or "").path)).name or "file"
        )

    @property
    def key(self) -> str:
        """Names the download's folder: the same address is fetched once, whoever asks for it."""
        origin = os.fspath(Path(self.path).absolute()) if self.path else self.url
        return short_digest(origin or "", self.checksum or "", self.member or "")

    @property
    def archive(self) -> "File":
        return self.model_copy(update={"member": None})
