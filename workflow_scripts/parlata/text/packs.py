"""Find and read the files of language packs: those that are shipped, and the project's own."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from parlata import ROOT
from parlata.config.reading import describe, read_yaml
from parlata.errors import ParlataError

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
        keys = keys | _read_keys(path)
        try:
            checked = model.model_validate(keys)
        except ValidationError as error:
            raise mistake(path, *(describe(details, keys) for details in error.errors())) from None
    return checked


def mistake(path: Path, *causes: str) -> ParlataError:
    return ParlataError("\n  ".join([f"{path} has a mistake:", *causes]))


def _read_keys(path: Path) -> dict[str, Any]:
    try:
        keys = read_yaml(path) or {}
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise mistake(path, f"line {mark.line + 1 if mark else 1} is not YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise mistake(path, "it is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise mistake(path, f"it cannot be read: {error.strerror}.") from None
    if not isinstance(keys, dict):
        raise mistake(path, f"expected lines of the form 'key: value', not {keys!r}.")
    return keys
