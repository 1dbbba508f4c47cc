"""Download a sentence encoder and convert it for fast use on a CPU."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import TransformersConverter
from sentence_transformers import SentenceTransformer
from torch.nn import Module

from parlata.errors import ParlataError
from parlata.fetch.hub import locate
from parlata.io.files import write_json

log = logging.getLogger(__name__)
# Architectures that CTranslate2 runs as encoders.
_CONVERTIBLE = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
_ROWS_AT_ONCE = 20_000


def prepare_encoder(model: str, folder: Path) -> None:
    """Write `encoder.json`, the tokenizer, the token vectors and, where it can be made, an int8 model."""
    original, revision = locate(model)
    try:
        stock = SentenceTransformer(str(original), device="cpu", local_files_only=True)
    except (OSError, ValueError) as error:
        raise ParlataError(f"The encoder '{model}' is not a sentence-transformers model: {error}") from error
    folder.mkdir()
    description = {
        "model": model,
        "revision": revision,
        "original": str(original),
        "dimension": stock.get_embedding_dimension(),
        "runtime": "torch",
    }
    if hasattr(stock[0], "auto_model") and stock[0].tokenizer.is_fast:
        _save_tokens(stock, folder)
        if _is_convertible(stock):
            description |= _quantise(stock, original, folder)
    write_json(folder / "encoder.json", description)
    log.info("Prepared %s at revision %s, to run as %s on a CPU", model, revision, description["runtime"])


def _save_tokens(stock: SentenceTransformer, folder: Path) -> None:
    """Each token's input vector, centred, as bytes: the aligner's first pass compares words by these."""
    tokenizer = stock[0].tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(stock.max_seq_length)
    tokenizer.save(str(folder / "tokenizer.json"))
    table = stock[0].auto_model.get_input_embeddings().weight.detach().float().numpy()
    centre = table.mean(axis=0)
    saved = np.lib.format.open_memmap(folder / "tokens.npy", "w+", np.int8, table.shape)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = table[start : start + _ROWS_AT_ONCE] - centre
        # A standard deviation of 30 leaves room for four of them in a byte.
        rows *= 30 / (rows.std(axis=1, keepdims=True) + 1e-12)
        saved[start : start + _ROWS_AT_ONCE] = rows.round().clip(-127, 127)
    saved.flush()


def _is_convertible(stock: SentenceTransformer) -> bool:
    """Whether the int8 path does all that the model does. Any other model runs as published."""
    kinds = [type(module).__name__ for module in stock]
    return (
        stock[0].auto_model.config.model_type in _CONVERTIBLE
        and kinds[1:2] == ["Pooling"]
        and stock[1].pooling_mode in ("cls", "mean")
        and set(kinds[2:-1]) <= {"Dense"}
        and kinds[-1] in ("Pooling", "Dense", "Normalize")
        and all(_activation(layer) in ("Tanh", "Identity") for layer in _dense_layers(stock))
        and not stock.default_prompt_name
    )


def _dense_layers(stock: SentenceTransformer) -> list[Module]:
    return [module for module in stock if type(module).__name__ == "Dense"]


def _activation(layer: Module) -> str:
    return type(layer.activation_function).__name__


def _quantise(stock: SentenceTransformer, original: Path, folder: Path) -> dict[str, Any]:
    TransformersConverter(str(original)).convert(str(folder / "int8"), quantization="int8")
    dense = _dense_layers(stock)
    weights = {
        f"{name}{index}": value.detach().float().numpy()
        for index, layer in enumerate(dense)
        for name, value in layer.linear.named_parameters()
    }
    np.savez(folder / "dense.npz", **weights)
    return {"runtime": "int8", "pooling": stock[1].pooling_mode, "activations": list(map(_activation, dense))}
