"""Derive config/README.md and config/schema.json from the models: `python -m parlata.config.reference`."""

import json
from collections.abc import Iterator
from typing import Any

from parlata import ROOT
from parlata.config.base import Settings
from parlata.config.dictionary import DictionarySource
from parlata.config.filters import ALIGNED, CURATED, Filters
from parlata.config.project import Config
from parlata.config.wikipedia import MINED, PUBLISHED
from parlata.sources.wikipedia.conventions import Pack
from parlata.text.languages import PackKeys
from parlata.text.spelling_rules import Rules

_OPENING = """\
# Config reference

<!-- Written by `python -m parlata.config.reference` from the models in workflow_scripts/parlata/config. -->

`./run TARGET --configfile FILE` replaces the languages of `config.yaml` with those of `FILE`; the recipes in
`recipes.yaml` stay available. Paths are relative to the working directory. Unknown and repeated keys are
refused. `schema.json` describes the same keys, in their long forms.

```yaml
results: results-mine
languages:
  scn:
    sources:
      journal: {type: journal, partner: eng, path: pdfs}
      sheets: {type: parallel, partner: ita, path: pairs.xlsx, filters: {min_words: 3}}
    test_sets:
      tales: {partner: eng, path: tales.scn, partner_path: tales.eng}
    models: [small]
```

A [File](#file) is a path, a URL, or a block such as `{url: ..., checksum: ...}`. Beside a source's `type`,
`url`, `checksum` and `member` can stand for `path`, and the same with `partner_` in front for `partner_path`.
"""
_PACK_FILES: dict[str, type[Settings]] = {
    "pack.yaml": PackKeys,
    "spelling.yaml": Rules,
    "wikipedia.yaml": Pack,
}
_DEFAULT_FILTERS = {
    "`parallel`": CURATED,
    "`journal`, `documents`": ALIGNED,
    "`wikipedia`, `rescore`": MINED,
    "`method: cosine`": PUBLISHED,
    "`dictionary`": DictionarySource.default_filters,
}


def generated_files() -> dict[str, str]:
    schema = Config.model_json_schema()
    page = [_OPENING, *_sections("Config", schema), *_default_filters()]
    for file, model in _PACK_FILES.items():
        page += _sections(file, model.model_json_schema() | {"required": ()})
    return {
        "README.md": "\n".join(page),
        "schema.json": json.dumps(schema, indent=1, ensure_ascii=False) + "\n",
    }


def _sections(title: str, schema: dict[str, Any]) -> Iterator[str]:
    blocks = {title: schema, **schema.get("$defs", {})}
    for name in _in_reading_order(title, blocks, []):
        yield from _section(name, blocks)


def _default_filters() -> Iterator[str]:
    yield "## Default filters\n\nWhere a cell is empty, that [filter](#filters) is off.\n"
    yield f"| key | {' | '.join(_DEFAULT_FILTERS)} |\n|---|{'---|' * len(_DEFAULT_FILTERS)}"
    for key in Filters.model_fields:
        limits = (getattr(filters, key) for filters in _DEFAULT_FILTERS.values())
        yield f"| `{key}` | {' | '.join('' if limit is None else f'{limit:g}' for limit in limits)} |"
    yield ""


def _in_reading_order(name: str, blocks: dict[str, Any], order: list[str]) -> list[str]:
    """Each block follows the first one that mentions it."""
    order.append(name)
    text = json.dumps(blocks[name]["properties"])
    for _, other in sorted((text.find(f'/{other}"'), other) for other in blocks if f'/{other}"' in text):
        if other not in order:
            _in_reading_order(other, blocks, order)
    return order


def _section(name: str, blocks: dict[str, Any]) -> Iterator[str]:
    block = blocks[name]
    yield f"## {name}\n\n{block['description']}\n\n| key | value | default | meaning |\n|---|---|---|---|"
    for key, field in sorted(block["properties"].items(), key=lambda item: item[0] != "type"):
        default = "" if field.get("default") is None else f"`{json.dumps(field['default'])}`"
        if field.get("type") != "null":
            default = "required" if key in block.get("required", ()) else default
            meaning = " ".join(field.get("description", "").split())
            yield f"| `{key}` | {_kind(field)} | {default} | {meaning} |"
    yield ""


def _kind(field: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if choices := field.get("enum") or ([field["const"]] if "const" in field else None):
        return " or ".join(f"`{choice}`" for choice in choices)
    if members := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(_kind(member) for member in members if member.get("type") != "null")
    if field["type"] == "array":
        return f"list of {_kind(field['items'])}"
    if field["type"] == "object":
        return f"names, each with {_kind(field['additionalProperties'])}"
    return str(field["type"])


if __name__ == "__main__":
    for file, content in generated_files().items():
        (ROOT / "config" / file).write_text(content, encoding="utf-8")
