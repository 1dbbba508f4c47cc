"""The encoder interface, and the two ways of running a sentence-transformers model."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar, runtime_checkable

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from parlata.errors import ParlataError
from parlata.io.files import read_json
from parlata.runtime.devices import DeviceName, in_halves, torch_device
from parlata.runtime.laser import LaserEncoder

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

Vectors = NDArray[np.float32]
Result = TypeVar("Result")
_BATCH_TOKENS = 1024
_TORCH_BATCH_TEXTS = 256


class Tokens(NamedTuple):
    """A text as the encoder's last layer sees it, without the special tokens."""

    vector: Vectors  # The whole text's, as `embed` gives it.
    states: Vectors  # (tokens, width), with unit rows.
    spans: NDArray[np.intp]  # (tokens, 2): each token's slice of the text.


class Encoder(Protocol):
    identity: str  # Equal identities give equal vectors.
    dimension: int

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        """One unit vector for each text."""


@runtime_checkable
class TokenEncoder(Encoder, Protocol):
    def embed_tokens(self, texts: Sequence[str], language: str) -> list[Tokens]:
        """This costs the same as `embed`, but a sentence takes some 100 KB."""


def without_tokens(vectors: Vectors) -> list[Tokens]:
    """For encoders that show only their sentence vectors."""
    return [Tokens(vector, np.empty((0, 1), np.float32), np.empty((0, 2), np.intp)) for vector in vectors]


def _tokens(vector: Vectors, states: Vectors, encoding: Encoding) -> Tokens:
    ordinary = np.flatnonzero(np.equal(encoding.special_tokens_mask, 0))
    states = states[ordinary] / np.linalg.norm(states[ordinary], axis=1, keepdims=True)
    return Tokens(vector, states, np.array(encoding.offsets, np.intp)[ordinary])


def load_encoder(folder: Path, threads: int) -> Encoder:
    """The fastest way to run a prepared encoder here. Weights are loaded on first use."""
    about = read_json(folder / "encoder.json")
    if about.get("runtime") == "laser":
        return LaserEncoder(about, threads)
    device = torch_device("The sentence encoder")
    if device == "cuda" or about.get("runtime") == "torch":
        return TorchEncoder(folder, device, threads)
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
    def _loaded(self) -> tuple[Tokenizer, ctranslate2.Encoder, dict[str, Vectors]]:
        tokenizer = load_tokenizer(self._folder)
        model = ctranslate2.Encoder(
            str(self._folder / "int8"), compute_type="int8", inter_threads=self._threads, intra_threads=1
        )
        return tokenizer, model, dict(np.load(self._folder / "dense.npz"))

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        vectors = self._run(texts, lambda states, _: self._pool(states))
        return np.array(vectors, np.float32).reshape(len(texts), self.dimension)

    def embed_tokens(self, texts: Sequence[str], language: str) -> list[Tokens]:
        return self._run(texts, lambda states, encoding: _tokens(self._pool(states), states, encoding))

    def _run(self, texts: Sequence[str], keep: Callable[[Vectors, Encoding], Result]) -> list[Result]:
        """What `keep` makes of each text's states, which are (tokens, width)."""
        tokenizer, model, _ = self._loaded
        encodings = tokenizer.encode_batch(list(texts))
        lengths = np.array([len(encoding) for encoding in encodings])
        results: dict[int, Result] = {}
        # Batches of equal length need no padding, so a vector does not depend on its batch.
        batches = []
        for length in np.unique(lengths)[::-1]:
            rows = np.flatnonzero(lengths == length)
            batches += np.array_split(rows, -(-len(rows) * length // _BATCH_TOKENS))

        def fill(batch: NDArray[np.intp]) -> None:
            output = model.forward_batch([encodings[row].ids for row in batch])
            for row, states in zip(batch.tolist(), np.asarray(output.last_hidden_state), strict=True):
                results[row] = keep(states, encodings[row])

        # Such batches are small: one on each core is far faster than all cores on one.
        with ThreadPoolExecutor(self._threads) as cores:
            list(cores.map(fill, batches))
        return [results[row] for row in range(len(texts))]

    def _pool(self, states: Vectors) -> Vectors:
        dense = self._loaded[2]
        vector = states[0] if self._about["pooling"] == "cls" else states.mean(axis=0)
        for index, activation in enumerate(self._about["activations"]):
            # Not `@`, which would wake BLAS threads to compete with the model's.
            vector = np.einsum("oi,i", dense[f"weight{index}"], vector) + dense.get(f"bias{index}", 0)
            if activation == "Tanh":
                vector = np.tanh(vector)
        return vector / np.linalg.norm(vector)


class TorchEncoder:
    """The model as published: in half precision on a GPU, and on a CPU if it has no int8 form."""

    def __init__(self, folder: Path, device: DeviceName, threads: int) -> None:
        self._about = read_json(folder / "encoder.json")
        self._folder, self._device, self._threads = folder, device, threads
        self._precision = "float32" if device == "cpu" else "float16"
        self.identity = f"{self._about['revision']}-{self._precision}"
        self.dimension: int = self._about["dimension"]

    @cached_property
    def _model(self) -> "SentenceTransformer":
        import torch
        from sentence_transformers import SentenceTransformer

        if not Path(original := self._about["original"]).is_dir():
            raise ParlataError(f"{original} is gone. Delete {self._folder}, then run the target 'fetch'.")
        torch.set_num_threads(self._threads)
        options = {"dtype": self._precision}
        return SentenceTransformer(original, device=self._device, local_files_only=True, model_kwargs=options)

    def embed(self, texts: Sequence[str], language: str) -> Vectors:
        return np.array(self._run(texts, self._vectors), np.float32).reshape(len(texts), self.dimension)

    def embed_tokens(self, texts: Sequence[str], language: str) -> list[Tokens]:
        # A prompt's tokens would come before the text's.
        if not (self._folder / "tokenizer.json").exists() or self._model.default_prompt_name:
            return without_tokens(self.embed(texts, language))
        return self._run(texts, self._token_states)

    def _run(self, texts: Sequence[str], work: Callable[[Sequence[str]], list[Result]]) -> list[Result]:
        """In batches of similar lengths, so that the card holds the states of only one at a time."""
        ordered = sorted(dict.fromkeys(texts), key=len)
        results: dict[str, Result] = {}
        for start in range(0, len(ordered), _TORCH_BATCH_TEXTS):
            batch = ordered[start : start + _TORCH_BATCH_TEXTS]
            results.update(zip(batch, in_halves(work, batch), strict=True))
        return [results[text] for text in texts]

    def _vectors(self, batch: Sequence[str]) -> list[Vectors]:
        options = {"batch_size": len(batch), "normalize_embeddings": True, "show_progress_bar": False}
        return list(self._model.encode(list(batch), **options))

    def _token_states(self, batch: Sequence[str]) -> list[Tokens]:
        encodings = load_tokenizer(self._folder).encode_batch(list(batch))
        options = {"batch_size": len(batch), "output_value": None, "show_progress_bar": False}
        found = []
        for output, encoding in zip(self._model.encode(list(batch), **options), encodings, strict=True):
            vector = output["sentence_embedding"].float().cpu().numpy()
            states = output["token_embeddings"][output["attention_mask"].bool()].float().cpu().numpy()
            found.append(_tokens(vector / np.linalg.norm(vector), states, encoding))
        return found
