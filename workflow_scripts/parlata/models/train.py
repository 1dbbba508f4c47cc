"""Train one stage of a recipe."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file

from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.io.files import file_digest, read_json, remove, write_json
from parlata.models.checkpoints import Checkpoints
from parlata.models.data.datasets import DataEntry, DatasetReader, content_digest
from parlata.models.data.schedule import Schedule
from parlata.models.network.device import Device
from parlata.models.start import open_network
from parlata.models.store import stages
from parlata.models.store.stages import STAGE_RECORD, STAGE_WEIGHTS, Provenance, vocabulary_digest
from parlata.models.store.upgrade import old_checkpoints, old_key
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
    store: Path | None = None,
) -> None:
    """Each table in `train` and `valid` has its part. `located` describes a pretrained base.

    A stage that the language's `store` holds is taken from there, and a new one is put there.
    """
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

    provenance = Provenance(
        method=code,
        stage=stage,
        seed=seed,
        vocabulary=vocabulary_digest(vocabulary),
        earlier=[read_json(done / STAGE_RECORD)["key"] for done in earlier],
        texts=content_digest(datasets, examples),
        mixture=[(count["direction"], count["weight"]) for count in reader.counts if count["pairs"]],
    )
    key = (store and old_key(provenance, vocabulary, store)) or provenance.key
    if store and stages.take(store / "stages" / key, folder):
        log.info("Nothing to train: %s is from the same texts and settings", store / "stages" / key)
        return
    saves = Checkpoints(checkpoints, key)
    if store and (old := old_checkpoints(key, store)) and not saves.load():
        _take_over(Checkpoints(old[0].parent, key), saves)

    network = open_network(vocabulary, located, earlier, seed, stage)
    if network.model.config.model_type == "t5" and (stage.guided_attention or stage.subword_dropout):
        raise ParlataError("A T5 model cannot be trained with 'guided_attention' or 'subword_dropout'.")
    device = Device(network, longest_pair=2 * stage.max_tokens)
    schedule = Schedule(datasets, reader.vocabulary, stage, seed)
    trainer = Trainer(network, device, stage, pretrained=bool(located))
    state = trainer.run(schedule, examples, saves)

    folder.mkdir()
    save_file(network.snapshot(), folder / STAGE_WEIGHTS)
    record = {
        "key": key,
        "method": code,
        "settings": stage.plain(),
        "device": str(device),
        "tables": {str(table): file_digest(table) for table in train},
        "data": reader.counts,
        **{key: sum(count[key] for count in reader.counts) for key in ("pairs", "too_long", "over_limit")},
        "valid_loss_before": state.valid_loss_before,
        "curve": state.curve,
    }
    write_json(folder / STAGE_RECORD, record)
    if store:
        stages.keep(folder, store / "stages")
        remove(checkpoints)


def _take_over(old: Checkpoints, new: Checkpoints) -> None:
    """Go on from a save of release 0.3.0, which had another name for the optimiser's state."""
    if state := old.load():
        state["optimiser_state"] = state.pop("helpers")
        new.save(state, state["step"], state["done"])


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
