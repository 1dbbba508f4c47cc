"""Find and read the files of language packs: those that are shipped, and the project's own."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from parlata import ROOT
from parlata.config.reading import describe, mistake, read_yaml

PROJECT_PACKS = Path("resources", "languages")  # Under the working directory.
PACKS = ROOT / PROJECT_PACKS
COMMON_SPELLING = PACKS.parent / "spelling.yaml"

Model = TypeVar("Model", bound=BaseModel)


def pack_roots() -> list[Path]:
    """The folders that hold packs. The project's comes last, and wins."""
    return [PACKS] if PROJECT_PACKS.resolve() == PACKS.resolve() else [PACKS, PROJECT_PACKS]


def pack_files(code: str, name: str) -> list[Path]:
    """The language's files of this name: none, the shipped one, the project's, or both."""
    return [path for root in pack_roots() if (path := root / code / name).exists()]


def read_pack(model: type[Model], paths: list[Path], **defaults: Any) -> Model:
    """YAML files as one model. A key of a later file replaces that of an earlier one."""
    keys, checked = defaults, model.model_validate(defaults)
    for path in paths:
        keys = keys | read_yaml(path)
        try:
            checked = model.model_validate(keys)
        except ValidationError as error:
            raise mistake(path, *(describe(details, keys) for details in error.errors())) from None
    return checked
