"""Languages, as ISO 639-3 and their optional packs describe them."""

import re
from functools import cache
from typing import Annotated, Literal

from iso639 import Lang, is_language
from pydantic import AfterValidator, Field

from parlata.config.base import LANGUAGE, LanguageCode, Settings
from parlata.config.reading import read_yaml
from parlata.text.packs import PACKS, PROJECT_PACKS, pack_files, read_pack


def _check_token(token: str) -> str:
    if re.fullmatch(rf"{LANGUAGE}_[A-Z][a-z]{{3}}", token):
        return token
    parts = re.fullmatch(rf"(?i)({LANGUAGE})[ _-]([a-z]{{4}})", token)
    hint = f"Did you mean '{parts[1].lower()}_{parts[2].title()}'?" if parts else "An example is 'xyz_Latn'."
    raise ValueError(f"'{token}' is not spelled like NLLB's tokens: a code, '_' and a script. {hint}")


def _check_relative(code: str) -> str:
    if is_language(code, "pt3") or (PACKS / code).is_dir() or (PROJECT_PACKS / code).is_dir():
        return code
    hint = f" Did you mean '{Lang(name=code.title()).pt3}'?" if is_language(code.title(), "name") else ""
    raise ValueError(f"'{code}' is neither an ISO 639-3 code nor the name of a pack.{hint}")


class PackKeys(Settings):
    """A language's `pack.yaml`, in `resources/languages/{code}/`. A pack's files and keys are optional."""

    names: tuple[str, ...] = Field(min_length=1)
    """What people head a column with; the first is shown in messages. By default, its ISO names."""
    relatives: tuple[Annotated[LanguageCode, AfterValidator(_check_relative)], ...] = ()
    """Close languages, nearest first: ISO 639-3 codes, or the names of packs."""
    mistaken_for: tuple[LanguageCode, ...] = ()
    """What the language identifier calls its other spellings."""
    token: Annotated[str, AfterValidator(_check_token)]
    """Its token in models, spelled like `scn_Latn`. By default, its code and its training text's script."""
    spelling: Literal["raw", "std", "full"] = "raw"
    """The level of normalisation that models train in by default."""
    own_endings: tuple[str, ...] = ()
    """Word endings that tell it from its nearest relative."""
    foreign_endings: tuple[str, ...] = ()
    """Word endings that mark that relative."""
    short_code: str
    """Its Wikipedia's code. By default, its ISO 639-1 code if it has one."""


class Language(PackKeys):
    code: str
    pack_sets_token: bool

    def token_in(self, script: str) -> str:
        """The token for text in this script, by its ISO 15924 code, unless the pack sets one."""
        return f"{self.code}_{script}" if script and not self.pack_sets_token else self.token


@cache
def language(code: str) -> Language:
    known = {"names": [code.capitalize()], "token": f"{code}_Latn", "short_code": code}
    if is_language(code, "pt3"):
        iso = Lang(pt3=code)
        known |= {"names": [iso.name, *iso.other_names()], "short_code": iso.pt1 or code}
    paths = pack_files(code, "pack.yaml")
    keys = read_pack(PackKeys, paths, **known)
    return Language(
        code=code, pack_sets_token=any("token" in read_yaml(path) for path in paths), **dict(keys)
    )
