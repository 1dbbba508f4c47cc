"""Download a sentence encoder and convert it for fast use on a CPU."""

import logging
from pathlib import Path

import numpy as np
from ctranslate2.converters import TransformersConverter
from huggingface_hub import snapshot_download
from sentence_transformers import SentenceTransformer

from parlata.errors import ParlataError
from parlata.files import file_digest, short_digest, write_json

log = logging.getLogger(__name__)


def prepare_encoder(model: str, folder: Path) -> None:
    """Write `encoder.json`, and beside it the int8 model, its tokenizer and the layers after pooling."""
    original, revision = _locate(model)
    stock = SentenceTransformer(str(original), device="cpu", local_files_only=True)
    transformer, pooling, *rest = stock
    dense = [module for module in rest if type(module).__name__ == "Dense"]

    folder.mkdir()
    TransformersConverter(str(original)).convert(str(folder / "int8"), quantization="int8")
    tokenizer = transformer.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(stock.max_seq_length)
    tokenizer.save(str(folder / "tokenizer.json"))
    weights = {
        f"{name}{index}": value.detach().numpy()
        for index, layer in enumerate(dense)
        for name, value in layer.linear.named_parameters()
    }
    np.savez(folder / "dense.npz", **weights)
    description = {
        "model": model,
        "revision": revision,
        "original": str(original),
        "pooling": pooling.pooling_mode,
        "activations": [type(layer.activation_function).__name__ for layer in dense],
        "dimension": stock.get_embedding_dimension(),
    }
    write_json(folder / "encoder.json", description)
    log.info("Prepared %s at revision %s", model, revision)


def _locate(model: str) -> tuple[Path, str]:
    """The model's folder on this machine, and what identifies its weights."""
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).rglob("*") if path.is_file())
        return Path(model).resolve(), short_digest(*map(file_digest, files))
    try:
        patterns = ["*.json", "*.txt", "*.model", "*.safetensors"]
        snapshot = Path(snapshot_download(model, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise ParlataError(
            f"The encoder '{model}' is not a folder and could not be downloaded: {error}"
        ) from error
    return snapshot, snapshot.name
