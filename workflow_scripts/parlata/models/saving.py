"""Save a network so that transformers and CTranslate2 load it."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import TransformersConverter
from ctranslate2.specs import TransformerSpec
from ctranslate2.specs.common_spec import EmbeddingsMerge, EmbeddingsSpec
from safetensors.torch import save_file
from transformers import PreTrainedModel

from parlata.io.files import read_json
from parlata.models.known_words import WORDS_FILE
from parlata.models.network.network import Network
from parlata.models.start import open_network
from parlata.models.store.stages import STAGE_RECORD
from parlata.models.vocabulary import RECORD

_ONLY_FOR_TRAINING = ("first_added_row", "rows_from", "shape")


def save_network(
    recipe: dict[str, Any],
    vocabulary: Path,
    stages: list[Path],
    folder: Path,
    located: Path | None,
) -> dict[str, Any]:
    """Gives its part of the record. Adapters are merged into the base's float32 weights."""
    network = open_network(vocabulary, located, stages, recipe["seed"], None)
    # The corpus's words go out only with a model that needs them: in lower-cased text they include names.
    unneeded = [] if recipe.get("unseen_word_penalty") else [WORDS_FILE]
    shutil.copytree(vocabulary, folder, ignore=shutil.ignore_patterns(".*", *unneeded))
    network.model.save_pretrained(folder)
    if network.lemmas is not None:
        save_file({"embeddings": network.lemmas.detach()}, folder / "lemmas.safetensors")
    _Converter(folder, network).convert(str(folder / "ctranslate2"))
    return {
        **{key: value for key, value in read_json(folder / RECORD).items() if key not in _ONLY_FOR_TRAINING},
        "parameters": network.model.num_parameters(),
        "stages": [read_json(stage / STAGE_RECORD) for stage in stages],
    }


class _Converter(TransformersConverter):
    """Converts the model in memory, rather than a second copy, and adds its lemmas as a source feature."""

    def __init__(self, folder: Path, network: Network) -> None:
        super().__init__(str(folder))
        self._network = network

    def load_model(self, *_: object, **__: object) -> PreTrainedModel:
        return self._network.model

    def _load(self) -> TransformerSpec:
        spec = super()._load()
        if (lemmas := self._network.lemmas) is not None:
            spec.encoder.embeddings.append(EmbeddingsSpec())
            spec.encoder.embeddings[-1].weight = lemmas.detach()
            spec.encoder.embeddings_merge = np.int8(EmbeddingsMerge.ADD)
            spec.register_source_vocabulary([*map(str, range(len(lemmas)))])
        return spec
