"""Read the YAML of a config or a pack, and word its mistakes so that the user can fix them."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

import yaml
from pydantic_core import ErrorDetails

from parlata.errors import ParlataError, suggest


def read_yaml(path: Path) -> dict[str, Any]:
    """A repeated key is refused: YAML itself would silently keep the last."""

    class Loader(yaml.SafeLoader):
        def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
            node = super().compose_mapping_node(anchor)
            keys = [key.value for key, _ in node.value]
            for index, (key, _) in enumerate(node.value):
                if key.value in keys[:index]:
                    raise ParlataError(
                        f"{path}, line {key.start_mark.line + 1}: '{key.value}' is given twice."
                    )
            return node

    try:
        keys = yaml.load(path.read_bytes(), Loader) or {}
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


def mistake(path: Path, *causes: str) -> ParlataError:
    return ParlataError("\n  ".join([f"{path} has a mistake:", *causes]))


def describe(error: ErrorDetails, given: Any) -> str:
    """The keys that lead to a mistake in `given`, and what is wrong there."""
    context = error.get("ctx", {})
    keys = []
    for key in error["loc"]:  # Pydantic's path also holds its own labels for members of unions.
        if isinstance(given, Mapping | list) and key in (
            range(len(given)) if isinstance(given, list) else given
        ):
            given = cast(Any, given)[key]
            keys.append(str(key))
    match error["type"]:
        case "value_error":
            problem = str(context["error"])
        case "missing":
            problem = f"'{error['loc'][-1]}' is missing."
        case "union_tag_invalid":
            types = context["expected_tags"].replace("'", "").split(", ")
            problem = f"unknown type '{context['tag']}'. {suggest(context['tag'], types)}"
        case "union_tag_not_found":
            typos = get_close_matches("type", map(str, error["input"]), n=1)
            problem = f"unknown key '{typos[0]}'. Did you mean 'type'?" if typos else "'type' is missing."
        case "string_type" if isinstance(error["input"], bool):
            problem = "YAML reads on, off, yes and no as true or false. Put the word in quotes."
        case "list_type" | "tuple_type":
            problem = f"expected a list such as [a, b], not {error['input']!r}."
        case "model_type" | "dict_type" | "model_attributes_type":
            problem = f"expected a block of keys, not {error['input']!r}."
        case _:
            problem = f"{error['msg']}; got {error['input']!r}."
    return f"{'.'.join(keys) or 'top level'}: {problem}"
