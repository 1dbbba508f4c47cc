"""The model card."""

from pathlib import Path
from typing import Any

import yaml

from parlata.files import write_lines

_CARD = """\
---
{metadata}---
# {name}

A translation model for {languages}, with {parameters:,} parameters, trained from scratch by Parlata.
Its terms of use follow from those of its training data. Its scores are in the language's `scores.tsv`.

## Use

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(FOLDER, src_lang="{source}")
model = AutoModelForSeq2SeqLM.from_pretrained(FOLDER)
target = tokenizer.convert_tokens_to_ids("{target}")
inputs = tokenizer(SENTENCE, return_tensors="pt")
output = model.generate(**inputs, forced_bos_token_id=target, max_length=200)
print(tokenizer.decode(output[0], skip_special_tokens=True))
```

`ctranslate2/` holds the same model for CTranslate2.

## Training

| stage | pairs | left out as too long | updates | best validation loss |
|---|---|---|---|---|
{stages}

`training.json` gives each table's SHA-256 and the learning curves. The recipe:

```yaml
{recipe}```"""


def write_card(path: Path, record: dict[str, Any]) -> None:
    source, target, *_ = record["tokens"].values()
    stages = (
        f"| {number} | {stage['pairs']} | {stage['too_long']} | {stage['curve'][-1]['step']} "
        f"| {min(point['valid_loss'] for point in stage['curve']):.3f} |"
        for number, stage in enumerate(record["stages"], start=1)
    )
    metadata = {
        "library_name": "transformers",
        "pipeline_tag": "translation",
        "language": list(record["tokens"]),
    }
    card = _CARD.format(
        metadata=yaml.safe_dump(metadata),
        name=record["name"],
        languages=", ".join(record["tokens"]),
        parameters=record["parameters"],
        source=source,
        target=target,
        stages="\n".join(stages),
        recipe=yaml.safe_dump(record["recipe"], sort_keys=False),
    )
    write_lines(path, [card])
