"""Languages and their optional packs in resources/languages/<code>/."""

from functools import cache
from pathlib import Path

import yaml
from iso639 import Lang, is_language
from pydantic import BaseModel, ConfigDict

from parlata import ROOT

PACKS = ROOT / "resources" / "languages"


class Language(BaseModel):
    """A pack's `pack.yaml`, completed from ISO 639-3. Every key is optional."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    code: str
    names: tuple[str, ...] = ()  # What people head a column with; the first is shown in messages.
    relatives: tuple[str, ...] = ()  # Close languages, nearest first.
    mistaken_for: tuple[str, ...] = ()  # What the language identifier calls its other spellings.
    token: str = ""  # Its token in translation models, as NLLB spells them.
    spelling: str = "raw"  # The level of normalisation that models train in by default.
    own_endings: tuple[str, ...] = ()  # Word endings that tell it from its nearest relative...
    foreign_endings: tuple[str, ...] = ()  # ...and that relative's.
    short_code: str = ""  # ISO 639-1 where there is one, which is also Wikipedia's code.

    @property
    def pack(self) -> Path:
        """The pack's folder, which need not exist."""
        return PACKS / self.code


@cache
def language(code: str) -> Language:
    known = {"code": code, "names": [code.capitalize()], "token": f"{code}_Latn", "short_code": code}
    if is_language(code, "pt3"):
        iso = Lang(pt3=code)
        known |= {"names": [iso.name, *iso.other_names()], "short_code": iso.pt1 or code}
    pack = PACKS / code / "pack.yaml"
    return Language.model_validate(known | (yaml.safe_load(pack.read_bytes()) if pack.exists() else {}))
