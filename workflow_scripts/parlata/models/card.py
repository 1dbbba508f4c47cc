"""The model card."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from parlata.io.files import write_lines
from parlata.io.markdown import escaped, table
from parlata.models.known_words import WORDS_FILE
from parlata.models.phrases import PHRASES
from parlata.models.vocabulary import prefix_for

_CARD = """\
---
{metadata}---
# {name}

{verdict}A translation model for {languages}, {size}, {origin} by Parlata.

## Licence

{licence} The terms of its training data apply too.
{terms}
## Use

{use}

## Scores

{scores}

## Training

{training}

`training.json` gives each table's SHA-256, the learning curves, and what was added to the vocabulary.
The recipe:

```yaml
{recipe}```"""
_COMMAND = "`parlata translate FOLDER {}-{} FILE` prepares the text as it was prepared for training"
_NETWORK_USE = """\
{command}{caveat}.
With transformers, a sentence at a time:

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

model = AutoModelForSeq2SeqLM.from_pretrained(FOLDER)
{example}
print(tokenizer.decode(output[0], skip_special_tokens=True))
```

`ctranslate2/` holds the same model for CTranslate2."""
_NLLB_EXAMPLE = """\
tokenizer = AutoTokenizer.from_pretrained(FOLDER, src_lang={!r})
target = tokenizer.convert_tokens_to_ids({!r})
inputs = tokenizer(SENTENCE, return_tensors="pt")
output = model.generate(**inputs, forced_bos_token_id=target, {})"""
_T5_EXAMPLE = """\
tokenizer = AutoTokenizer.from_pretrained(FOLDER)
output = model.generate(**tokenizer({!r} + SENTENCE, return_tensors="pt"), {})"""
_NO_WORDS = (
    f"`{WORDS_FILE}`, the list of the training text's words, is left out, because some of that text may "
    "not be passed on. The model thus translates with no `unseen_word_penalty`, and may score a little "
    "lower than it did here."
)
_NO_PHRASES = (
    f"**`{PHRASES}/` is left out.** Its phrases are pieces of the training text, and not all of that text is "
    "known to be free to pass on. "
)
_WITH_PHRASES = (
    f"The folder also has phrases, in `{PHRASES}/`. `parlata translate` uses them alone, the network alone, "
    "or both, in which case the network ranks their translations. The validation set chose, and the scores "
    "are of its choice. transformers runs the network alone."
)
_SCORE_COLUMNS = ("model", "test_set", "direction", "space", "metric", "score", "low", "high", "signature")
_DATA_COLUMNS = ("type", "direction", "source", "weight", "pairs", "too_long", "over_limit")


class Judged(NamedTuple):
    """What is known of a model only after it was scored."""

    verdict: Sequence[str] = ()  # Paragraphs of Markdown.
    scores: Sequence[Mapping[str, str]] = ()
    licences: Mapping[str, str | None] = {}  # By source.
    is_trial: bool = False


def write_card(folder: Path, record: dict[str, Any], judged: Judged | None = None) -> None:
    verdict, scores, licences, is_trial = judged or Judged()
    base, tokens, phrases = record["base"], record["tokens"], record.get("phrases")
    stages = record["stages"] if record["parameters"] else []
    metadata = {"pipeline_tag": "translation", "language": [*tokens]}
    metadata |= {"library_name": "transformers"} if record["parameters"] else {}
    origin, licence = "trained from scratch", "It has no base model."
    if base:
        terms = record["recipe"]["base"]["licence"] or base["licence"]
        metadata |= {"base_model": base["name"]} | ({"license": terms} if terms else {})
        origin = f"made from {escaped(base['name'])} (revision `{base['revision']}`)"
        licence = f"It has its base model's licence: {escaped(terms or 'not stated, so check it')}."
    if is_trial and stages:
        verdict = ["**It comes from a trial run, whose training was cut short.**", *verdict]
    if phrases and not (folder / PHRASES).exists():
        verdict = [_NO_PHRASES + without_phrases(record), *verdict]
    recipe = record["recipe"]
    if not record["parameters"]:
        recipe = {key: recipe[key] for key in ("phrases", "spelling")}
    sizes = {"parameters": record["parameters"], "phrase pairs": phrases and phrases["entries"]}
    listed = [(name, terms or "not stated") for name, terms in licences.items()]
    training = [_stage(*numbered) for numbered in enumerate(stages, start=1)]
    card = _CARD.format(
        metadata=yaml.safe_dump(metadata),
        name=record["name"],
        verdict="".join(f"{paragraph}\n\n" for paragraph in verdict),
        languages=", ".join(tokens),
        size="with " + " and ".join(f"{count:,} {unit}" for unit, count in sizes.items() if count),
        origin=origin,
        licence=licence,
        terms=f"\n{table(('source', 'licence, as configured at export'), listed)}\n" if listed else "",
        use="\n\n".join(_use(folder, record)),
        scores="`copy` hands back the source: a model that does not beat it has shown nothing.\n\n"
        + table(_SCORE_COLUMNS, ([row[key] for key in _SCORE_COLUMNS] for row in scores))
        if scores
        else "See the language's `scores.tsv`. The target `export` writes this card with them.",
        training="\n\n".join([*training, _phrases(phrases)] if phrases else training) or "None.",
        recipe=yaml.safe_dump(recipe, sort_keys=False),
    )
    write_lines(folder / "README.md", [card])


def without_phrases(record: dict[str, Any]) -> str:
    """What a folder loses with its phrases."""
    if not record["parameters"]:
        return "It cannot translate."
    losses = [
        f"from {own['chrF'][own['chosen']]} to {own['chrF']['network']} for {name}"
        for name, own in record.get("systems", {}).items()
        if own["chosen"] != "network"
    ]
    fall = f", so it is not the model that was scored: its validation chrF falls {', and '.join(losses)}"
    return f"It translates with the network alone{fall if losses else ''}."


def _use(folder: Path, record: dict[str, Any]) -> Iterator[str]:
    tokens = record["tokens"]
    trained = [count["direction"].split("-") for stage in record["stages"] for count in stage["data"]]
    own, partner, *_ = tokens
    source, target = next((pair for pair in reversed(trained) if pair.count(own) == 1), (own, partner))
    command = _COMMAND.format(source, target)
    if not record["parameters"]:
        yield f"{command}. The model is phrase-based and has no network, so transformers does not load it."
        return
    needs = [f"{code} in `{space}` spelling" for code, space in record["spelling"].items() if space != "raw"]
    needs += ["with the embeddings in `lemmas.safetensors`"] * (folder / "lemmas.json").exists()
    search = f"num_beams={record['beam']}, max_length=200" if "beam" in record else "max_length=200"
    yield _NETWORK_USE.format(
        command=command,
        caveat=f" ({', '.join(needs)}), which transformers alone does not" if needs else "",
        example=_NLLB_EXAMPLE.format(tokens[source], tokens[target], search)
        if record["prefix"] is None
        else _T5_EXAMPLE.format(prefix_for(record["prefix"], (source, target), tokens) + " ", search),
    )
    if (
        not record["base"]
        and record["recipe"].get("unseen_word_penalty")
        and not (folder / WORDS_FILE).exists()
    ):
        yield _NO_WORDS
    if (folder / PHRASES).exists():
        yield _WITH_PHRASES
    if systems := record.get("systems"):
        rows = ([name, own["lines"], *own["chrF"].values(), own["chosen"]] for name, own in systems.items())
        columns = (f"chrF, {system}" for system in next(iter(systems.values()))["chrF"])
        yield table(("direction", "validation lines", *columns, "chosen"), rows)


def _phrases(learned: dict[str, Any]) -> str:
    rows = ([count[key] for key in _DATA_COLUMNS] for count in learned["data"])
    unpaired = [list(count.values()) for count in learned["monolingual"]]
    told = f"The phrases were learned from:\n\n{table(_DATA_COLUMNS, rows)}"
    if unpaired:
        told += f"\n\nTheir language models also read:\n\n{table([*learned['monolingual'][0]], unpaired)}"
    return told


def _stage(number: int, stage: dict[str, Any]) -> str:
    best = min(point["valid_loss"] for point in stage["curve"])
    rows = ([count.get(key, "") for key in _DATA_COLUMNS] for count in stage["data"])
    summary = f"{stage['curve'][-1]['step']} updates on {stage['device']}."
    summary += f" Validation loss: {stage['valid_loss_before']:.3f} before, {best:.3f} at best."
    return f"Stage {number}: {summary}\n\n{table(_DATA_COLUMNS, rows)}"
