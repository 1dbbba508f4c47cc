"""Where a stage starts: the model as it is after any earlier stages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file

from parlata.config.bases import Scratch
from parlata.config.recipes import Stage
from parlata.io.files import read_json
from parlata.models.lemmas import Lemmas
from parlata.models.network.network import Network
from parlata.models.pretrained import base_folder, load_extended
from parlata.models.scratch import new_model
from parlata.models.store.stages import STAGE_RECORD, STAGE_WEIGHTS
from parlata.models.vocabulary import RECORD

transformers.logging.disable_progress_bar()


def open_network(
    vocabulary: Path, located: Path | None, earlier: Sequence[Path], seed: int, coming: Stage | None
) -> Network:
    """The model after the `earlier` stages, ready for the `coming` one; with none, its adapter is merged."""
    record: dict[str, Any] = read_json(vocabulary / RECORD)
    torch.manual_seed(seed)
    if located:
        network = Network(*load_extended(base_folder(located), record))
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
