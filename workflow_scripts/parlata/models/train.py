"""Follow a recipe from its base model to a finished model folder."""

import logging
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from ctranslate2.converters import TransformersConverter
from filelock import FileLock

from parlata.config.recipes import Recipe, Stage
from parlata.errors import ParlataError
from parlata.files import file_digest, short_digest, write_json
from parlata.models.batches import Example, read_examples
from parlata.models.card import write_card
from parlata.models.scratch import learn_tokenizer, new_model
from parlata.models.trainer import train_stage
from parlata.models.vocabulary import Vocabulary
from parlata.tables import read_pairs, table_languages
from parlata.text.languages import language

log = logging.getLogger(__name__)


def train_model(
    name: str,
    recipe: Recipe,
    train: list[Path],
    train_stages: list[int],
    valid: list[Path],
    checkpoints: Path,
    code: str,
    threads: int,
    folder: Path,
) -> None:
    """`train_stages` gives, for each table in `train`, the index of the stage that it is for."""
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(threads)
    languages = list(dict.fromkeys(chain.from_iterable(map(table_languages, train))))
    texts = (text for table in dict.fromkeys(train) for pair in read_pairs(table) for text in pair.texts)
    tokenizer = learn_tokenizer(texts, languages, recipe.base.vocabulary)
    serialised = tokenizer.backend_tokenizer.to_str()
    vocabulary = Vocabulary(serialised)
    torch.manual_seed(recipe.seed)
    model = new_model(recipe.base, len(tokenizer))

    # A checkpoint's key covers all that led to it, so other data, settings or code never resume from it.
    key = short_digest(code, recipe.base.model_dump_json(), str(recipe.seed), serialised)
    stages: list[dict[str, Any]] = []
    for index, stage in enumerate(recipe.stages):
        tables = [
            table for table, stage_index in zip(train, train_stages, strict=True) if stage_index == index
        ]
        if not tables:
            raise ParlataError(f"'{name}' needs the training set '{stage.training_set}', which is absent.")
        trained = list(map(table_languages, tables))
        valid_tables = [table for table in valid if table_languages(table) in trained]
        key = short_digest(key, stage.model_dump_json(), *map(_text_digest, (*tables, *valid_tables)))
        examples, too_long = _fitting(tables, vocabulary, stage)
        valid_examples, _ = _fitting(valid_tables, vocabulary, stage)
        checkpoints.mkdir(parents=True, exist_ok=True)
        with FileLock(checkpoints / f"{key}.lock"):  # Recipes that begin alike wait, then share the stage.
            curve = train_stage(
                model, examples, valid_examples, stage, recipe.seed, checkpoints / f"{key}.pt"
            )
        data = {str(table): file_digest(table) for table in tables}
        stages.append({"data": data, "pairs": len(examples) // 2, "too_long": too_long, "curve": curve})

    model.cpu().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    TransformersConverter(str(folder)).convert(str(folder / "ctranslate2"))
    record = {
        "name": name,
        "tokens": {code: language(code).token for code in languages},
        "parameters": model.num_parameters(),
        "recipe": recipe.plain(),
        "stages": stages,
    }
    write_json(folder / "training.json", record)
    write_card(folder / "README.md", record)


def _text_digest(table: Path) -> str:
    """Scores and locations may change without the model having to."""
    return short_digest(*table_languages(table), *(pair.id for pair in read_pairs(table)))


def _fitting(tables: list[Path], vocabulary: Vocabulary, stage: Stage) -> tuple[list[Example], int]:
    """The examples within the stage's length limit, and how many pairs were over it."""
    examples = read_examples(tables, vocabulary)
    fitting = [example for example in examples if example.longest <= stage.max_tokens]
    names = ", ".join(map(str, tables))
    if not fitting:
        raise ParlataError(f"No pair in {names} is within max_tokens, {stage.max_tokens}.")
    too_long = (len(examples) - len(fitting)) // 2
    log.info(
        "%s: %d pairs, and %d left out as over %d tokens",
        names,
        len(fitting) // 2,
        too_long,
        stage.max_tokens,
    )
    return fitting, too_long
