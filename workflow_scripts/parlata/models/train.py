"""Train one stage of a recipe."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file

from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.io.files import file_digest, read_json, short_digest, write_json
from parlata.models.checkpoints import Checkpoints
from parlata.models.data.datasets import DataEntry, DatasetReader, content_digest
from parlata.models.data.schedule import Schedule
from parlata.models.network.device import Device
from parlata.models.start import STAGE_RECORD, STAGE_WEIGHTS, open_network
from parlata.models.trainer import Trainer
from parlata.models.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def train_stage(
    stage: Stage,
    seed: int,
    vocabulary: Path,
    earlier: list[Path],
    train: list[Path],
    train_parts: list[DataEntry],
    valid: list[Path],
    valid_parts: list[DataEntry],
    checkpoints: Path,
    code: str,
    threads: int,
    folder: Path,
    located: Path | None = None,
) -> None:
    """Each table in `train` and `valid` has its part. `located` describes a pretrained base."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # Sharp attention gives such numbers, and a CPU crawls on them.
    reader = DatasetReader(Vocabulary.of_folder(vocabulary), stage.max_tokens)
    datasets = [found for given in zip(train, train_parts, strict=True) for found in reader.training(*given)]
    examples = [
        found for given in zip(valid, valid_parts, strict=True) for found in reader.validation(*given)
    ]
    for count in reader.counts:
        log.info("Data: %s", count)
    _check(stage, reader, train, train_parts)
    if not examples:
        raise ParlataError(f"No pair in {_named(valid)} is within max_tokens, {stage.max_tokens}.")

    key = short_digest(
        code,
        stage.model_dump_json(),
        str(seed),
        *map(file_digest, sorted(vocabulary.glob("[!.]*"))),
        *(read_json(done / STAGE_RECORD)["key"] for done in earlier),
        content_digest(datasets, examples),
    )
    network = open_network(vocabulary, located, earlier, seed, stage)
    if network.model.config.model_type == "t5" and (stage.guided_attention or stage.subword_dropout):
        raise ParlataError("A T5 model cannot be trained with 'guided_attention' or 'subword_dropout'.")
    device = Device(network)
    schedule = Schedule(datasets, reader.vocabulary, stage, seed)
    trainer = Trainer(network, device, stage, pretrained=bool(located))
    state = trainer.run(schedule, examples, Checkpoints(checkpoints, key))

    folder.mkdir()
    save_file(network.snapshot(), folder / STAGE_WEIGHTS)
    record = {
        "key": key,
        "settings": stage.plain(),
        "device": str(device),
        "tables": {str(table): file_digest(table) for table in train},
        "data": reader.counts,
        **{key: sum(count[key] for count in reader.counts) for key in ("pairs", "too_long", "over_limit")},
        "valid_loss_before": state.valid_loss_before,
        "curve": state.curve,
    }
    write_json(folder / STAGE_RECORD, record)


def _check(stage: Stage, reader: DatasetReader, train: list[Path], parts: list[DataEntry]) -> None:
    """A recipe must not be reported under its name after training without a kind of its data."""
    for kind in dict.fromkeys(part.data.type for part in parts):
        counts = [count for count in reader.counts if count["type"] == kind]
        if not any(count["pairs"] and count["weight"] for count in counts):
            tables = _named(
                [table for table, part in zip(train, parts, strict=True) if part.data.type == kind]
            )
            cause = f"within max_tokens, {stage.max_tokens}, and of a weight above 0" if counts else "at all"
            raise ParlataError(f"For the stage's '{kind}' data, {tables} has no text {cause}.")


def _named(tables: Sequence[Path]) -> str:
    return ", ".join(map(str, dict.fromkeys(tables)))
