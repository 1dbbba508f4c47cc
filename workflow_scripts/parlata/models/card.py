"""The model card, and the exported model whose card has its scores too."""

import os
import shutil
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml

from parlata.config.base import BASELINE
from parlata.corpus.permissions import Permissions
from parlata.io.files import read_json, write_lines
from parlata.io.markdown import escaped, table
from parlata.io.tables import read_table
from parlata.models.known_words import WORDS_FILE
from parlata.models.vocabulary import RECORD, prefix_for
from parlata.models.withheld import withheld_files

_CARD = """\
---
{metadata}---
# {name}

A translation model for {languages}, with {parameters:,} parameters, {origin} by Parlata.{trial}

## Licence

{licence} The terms of its training data apply too.
{terms}
## Use

`parlata translate FOLDER {source}-{target} FILE` prepares the text as it was prepared for training{caveat}.
With transformers, a sentence at a time:

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

model = AutoModelForSeq2SeqLM.from_pretrained(FOLDER)
{example}
print(tokenizer.decode(output[0], skip_special_tokens=True))
```

`ctranslate2/` holds the same model for CTranslate2.{no_words}

## Scores

{scores}

## Training

{training}

`training.json` gives each table's SHA-256, the learning curves, and what was added to the vocabulary.
The recipe:

```yaml
{recipe}```"""
_NLLB_EXAMPLE = """\
tokenizer = AutoTokenizer.from_pretrained(FOLDER, src_lang={!r})
target = tokenizer.convert_tokens_to_ids({!r})
inputs = tokenizer(SENTENCE, return_tensors="pt")
output = model.generate(**inputs, forced_bos_token_id=target, max_length=200)"""
_T5_EXAMPLE = """\
tokenizer = AutoTokenizer.from_pretrained(FOLDER)
output = model.generate(**tokenizer({!r} + SENTENCE, return_tensors="pt"), max_length=200)"""
_NO_WORDS = (
    f"\n\n`{WORDS_FILE}`, the list of the training text's words, is left out, because some of that text may "
    "not be passed on. The model thus translates with no `unseen_word_penalty`, and may score a little "
    "lower than it did here."
)
_SCORE_COLUMNS = ("model", "test_set", "direction", "space", "metric", "score", "low", "high", "signature")
_DATA_COLUMNS = ("type", "direction", "source", "weight", "pairs", "too_long", "over_limit")


def export_model(
    model: Path, scores: Path, permissions: Path, tables: list[Path], mono: Path, is_trial: bool, folder: Path
) -> None:
    """The files are hard links, so that a large model takes its room once."""
    permitted = Permissions.read(permissions)
    left_out = shutil.ignore_patterns(".*", "README.md", *withheld_files(model, permitted, tables, mono))
    shutil.copytree(model, folder, ignore=left_out, copy_function=os.link)
    record = read_json(folder / RECORD)
    whole = [row for row in read_table(scores) if row["references"] == row["subset"] == "all"]
    table_of = itemgetter("test_set", "direction", "space")
    scored = {table_of(row) for row in whole if row["model"] == record["name"]}
    rows = [row for row in whole if row["model"] in (BASELINE, record["name"]) and table_of(row) in scored]
    used = {count["source"] for stage in record["stages"] for count in stage["data"]}
    licences = {name: terms.licence for name, terms in permitted.sources.items() if name in used}
    write_card(folder, record, rows, licences, is_trial)


def write_card(
    folder: Path,
    record: dict[str, Any],
    scores: Sequence[Mapping[str, str]] = (),
    licences: Mapping[str, str | None] | None = None,
    is_trial: bool = False,
) -> None:
    base, tokens, stages = record["base"], record["tokens"], record["stages"]
    trained = [count["direction"].split("-") for stage in stages for count in stage["data"]]
    own, partner, *_ = tokens
    source, target = next((pair for pair in reversed(trained) if pair.count(own) == 1), (own, partner))
    metadata = {"library_name": "transformers", "pipeline_tag": "translation", "language": [*tokens]}
    origin, licence = "trained from scratch", "It has no base model."
    if base:
        terms = record["recipe"]["base"]["licence"] or base["licence"]
        metadata |= {"base_model": base["name"]} | ({"license": terms} if terms else {})
        origin = f"made from {escaped(base['name'])} (revision `{base['revision']}`)"
        licence = f"It has its base model's licence: {escaped(terms or 'not stated, so check it')}."
    spelling = [
        f"{code} in `{space}` spelling" for code, space in record["spelling"].items() if space != "raw"
    ]
    needs = spelling + ["with the embeddings in `lemmas.safetensors`"] * (folder / "lemmas.json").exists()
    listed = [(name, terms or "not stated") for name, terms in (licences or {}).items()]
    uses_words = not base and bool(record["recipe"].get("unseen_word_penalty"))
    card = _CARD.format(
        metadata=yaml.safe_dump(metadata),
        name=record["name"],
        languages=", ".join(tokens),
        parameters=record["parameters"],
        origin=origin,
        trial=" **It comes from a trial run, whose training was cut short.**" * (is_trial and bool(stages)),
        licence=licence,
        terms=f"\n{table(('source', 'licence, as configured at export'), listed)}\n" if listed else "",
        no_words=_NO_WORDS * (uses_words and not (folder / WORDS_FILE).exists()),
        source=source,
        target=target,
        caveat=f" ({', '.join(needs)}), which transformers alone does not" if needs else "",
        example=_NLLB_EXAMPLE.format(tokens[source], tokens[target])
        if record["prefix"] is None
        else _T5_EXAMPLE.format(prefix_for(record["prefix"], (source, target), tokens) + " "),
        scores="`copy` hands back the source: a model that does not beat it has shown nothing.\n\n"
        + table(_SCORE_COLUMNS, ([row[key] for key in _SCORE_COLUMNS] for row in scores))
        if scores
        else "See the language's `scores.tsv`. The target `export` writes this card with them.",
        training="\n\n".join(_stage(*numbered) for numbered in enumerate(stages, start=1)) or "None.",
        recipe=yaml.safe_dump(record["recipe"], sort_keys=False),
    )
    write_lines(folder / "README.md", [card])


def _stage(number: int, stage: dict[str, Any]) -> str:
    best = min(point["valid_loss"] for point in stage["curve"])
    rows = ([count.get(key, "") for key in _DATA_COLUMNS] for count in stage["data"])
    summary = f"{stage['curve'][-1]['step']} updates on {stage['device']}."
    summary += f" Validation loss: {stage['valid_loss_before']:.3f} before, {best:.3f} at best."
    return f"Stage {number}: {summary}\n\n{table(_DATA_COLUMNS, rows)}"
