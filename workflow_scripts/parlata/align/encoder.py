"""The encoder interface, and the two ways of running a sentence-transformers model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Protocol

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from parlata.errors import ParlataError
from parlata.io.files import read_json
from parlata.runtime.laser import LaserEncoder

Vectors = NDArray[np.float32]
_BATCH_TOKENS = 1024


class Encoder(Protocol):
    identity: str  # Equal identities give equal vectors.
    dimension: int

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        """One unit vector for each text."""


def load_encoder(folder: Path, threads: int) -> Encoder:
    """The fastest way to run a prepared encoder here. Weights are loaded on first use."""
    about = read_json(folder / "encoder.json")
    if about.get("runtime") == "laser":
        return LaserEncoder(about, threads)
    if ctranslate2.get_cuda_device_count():
        return TorchEncoder(folder, "cuda", threads)
    if about.get("runtime") == "torch":
        return TorchEncoder(folder, "cpu", threads)
    return QuantisedEncoder(folder, threads)


@cache
def load_tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


class QuantisedEncoder:
    """int8 on a CPU, without importing torch."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._about = read_json(folder / "encoder.json")
        self.identity = f"{self._about['revision']}-int8"
        self.dimension: int = self._about["dimension"]

    @cached_property
    def _loaded(self) -> tuple[Tokenizer, Any, dict[str, Vectors]]:
        tokenizer = load_tokenizer(self._folder)
        model = ctranslate2.Encoder(
            str(self._folder / "int8"), compute_type="int8", inter_threads=self._threads, intra_threads=1
        )
        return tokenizer, model, dict(np.load(self._folder / "dense.npz"))

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        tokenizer, model, dense = self._loaded
        tokens = [encoding.ids for encoding in tokenizer.encode_batch_fast(list(texts))]
        lengths = np.array([len(ids) for ids in tokens])
        vectors = np.empty((len(texts), self.dimension), np.float32)
        # Batches of equal length need no padding, so a vector does not depend on its batch.
        batches = []
        for length in np.unique(lengths)[::-1]:
            rows = np.flatnonzero(lengths == length)
            batches += np.array_split(rows, -(-len(rows) * length // _BATCH_TOKENS))

        def fill(batch: NDArray[np.intp]) -> None:
            states = np.asarray(model.forward_batch([tokens[row] for row in batch]).last_hidden_state)
            vectors[batch] = [self._pool(sentence, dense) for sentence in states]

        # Such batches are small: one on each core is far faster than all cores on one.
        with ThreadPoolExecutor(self._threads) as cores:
            list(cores.map(fill, batches))
        return vectors

    def _pool(self, states: Vectors, dense: dict[str, Vectors]) -> Vectors:
        vector = states[0] if self._about["pooling"] == "cls" else states.mean(axis=0)
        for index, activation in enumerate(self._about["activations"]):
            # Not `@`, which would wake BLAS threads to compete with the model's.
            vector = np.einsum("oi,i", dense[f"weight{index}"], vector) + dense.get(f"bias{index}", 0)
            if activation == "Tanh":
                vector = np.tanh(vector)
        return vector / np.linalg.norm(vector)


class TorchEncoder:
    """The model as published: in half precision on a GPU, and on a CPU if it has no int8 form."""

    def __init__(self, folder: Path, device: str, threads: int) -> None:
        self._about = read_json(folder / "encoder.json")
        self._folder, self._device, self._threads = folder, device, threads
        self._precision = "float32" if device == "cpu" else "float16"
        self.identity = f"{self._about['revision']}-{self._precision}"
        self.dimension: int = self._about["dimension"]

    @cached_property
    def _model(self) -> Any:
        import torch
        from sentence_transformers import SentenceTransformer

        if not Path(original := self._about["original"]).is_dir():
            raise ParlataError(f"{original} is gone. Delete {self._folder}, then run the target 'fetch'.")
        torch.set_num_threads(self._threads)
        options = {"dtype": self._precision}
        return SentenceTransformer(original, device=self._device, local_files_only=True, model_kwargs=options)

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        vectors = self._model.encode(
            list(texts), batch_size=256, normalize_embeddings=True, show_progress_bar=False
        )
        return vectors.astype(np.float32)
