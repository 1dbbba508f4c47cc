"""Where a recipe starts: its vocabulary, and its model as it is after any earlier stages."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from pydantic import BaseModel
from safetensors.torch import load_file

from parlata.config.bases import Base, Pretrained, Scratch
from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.files import read_json, write_json
from parlata.models.lemmas import Lemmas
from parlata.models.lexicon import read_words
from parlata.models.network.network import Network
from parlata.models.pretrained import extend_tokenizer, load_extended
from parlata.models.scratch import MARKS, learn_tokenizer, new_model, vocabulary_size
from parlata.models.vocabulary import RECORD, Conventions
from parlata.tables import read_table
from parlata.text.languages import language
from parlata.text.spelling import Space, respell

log = logging.getLogger(__name__)
STAGE_RECORD, STAGE_WEIGHTS = "stage.json", "weights.safetensors"
transformers.logging.disable_progress_bar()


class Start(BaseModel):
    base: Base
    language: str  # The entry's own.
    spelling: dict[str, Space]  # For each language of the model.


def prepare_vocabulary(
    start: Start,
    tables: list[Path],
    folder: Path,
    mono: Path | None = None,
    located: Path | None = None,
    words: Path | None = None,
    lemmas: Path | None = None,
) -> None:
    """The tokenizer, and the beginning of the model's record."""
    texts: dict[str, list[str]] = {code: [] for code in start.spelling}
    for row in (row for table in tables for row in read_table(table)):
        for code in texts.keys() & row.keys():
            texts[code].append(row[code])
    for row in read_table(mono) if mono else ():
        texts.get(row["language"], []).append(row["text"])
    texts = {code: respell(lines, code, start.spelling[code]) for code, lines in texts.items()}
    everything = [text for lines in texts.values() for text in lines]

    if isinstance(start.base, Pretrained) and located:
        found = read_json(located)
        letters = {*MARKS}.union(*everything)
        letters |= {other for letter in letters for other in letter.upper() + letter.lower()}
        record = extend_tokenizer(_folder(located), start.base.prefix, [*texts], letters, folder)
        record["base"] = {key: found[key] for key in ("name", "revision", "licence")}
        log.info("Added the tokens %(added_tokens)s and the characters %(added_characters)s", record)
    elif isinstance(start.base, Scratch):
        size = start.base.vocabulary or vocabulary_size(everything)
        if words:
            listed = respell(read_words(words), start.language, start.spelling[start.language])
            everything += dict.fromkeys(listed)
        tokens = {code: language(code).token for code in texts}
        tokenizer = learn_tokenizer(everything, [*tokens.values()], size)
        tokenizer.save_pretrained(folder)
        if lemmas:
            Lemmas.of_table(lemmas, start.language, texts[start.language]).save(folder)
        record = Conventions(tokens=tokens).model_dump()
        record |= {"base": None, "added_tokens": [], "added_characters": [], "vocabulary": len(tokenizer)}
        record["shape"] = start.base.plain()
    write_json(folder / RECORD, record | {"spelling": start.spelling})


def open_network(
    vocabulary: Path, located: Path | None, earlier: Sequence[Path], seed: int, coming: Stage | None
) -> Network:
    """The model after the `earlier` stages, ready for the `coming` one; with none, its adapter is merged."""
    record: dict[str, Any] = read_json(vocabulary / RECORD)
    torch.manual_seed(seed)
    if located:
        network = Network(*load_extended(_folder(located), record))
    else:
        lemmas = Lemmas.of_folder(vocabulary)
        model = new_model(Scratch.model_validate(record["shape"]), record["vocabulary"])
        network = Network(model, lemmas=lemmas.count if lemmas else 0)

    lora = None
    for folder in (*earlier, None):
        stage = Stage.model_validate(read_json(folder / STAGE_RECORD)["settings"]) if folder else coming
        if not (stage and stage.lora and stage.lora == lora and not stage.new_adapter):
            lora = stage.lora if stage else None
            network.adapt(lora)
        if folder:
            network.restore(load_file(folder / STAGE_WEIGHTS))
    return network


def _folder(located: Path) -> Path:
    folder = Path(read_json(located)["folder"])
    if not folder.is_dir():
        raise ParlataError(f"{folder} is gone. Delete {located}, then run the target 'fetch'.")
    return folder
