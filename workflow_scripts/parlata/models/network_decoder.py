"""Search and score with a network. Its text is in the model's spelling.

CTranslate2 does the work, except that `int8` searches with a very large network on the CPUs that suit it.
"""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import ctranslate2

from parlata.io.files import read_json
from parlata.io.tables import Languages
from parlata.models.known_words import WORDS_FILE, KnownWords
from parlata.models.loading import loading
from parlata.models.vocabulary import RECORD, Example, TextPair, Vocabulary
from parlata.runtime.devices import DeviceName, in_halves, load_cublas, on_best_device
from parlata.runtime.progress import progress

if TYPE_CHECKING:
    from parlata.models.int8.transformer import Transformer

Result = TypeVar("Result")
Hypotheses = list[tuple[float, list[str]]]  # Each one's score and tokens, the best first.
log = logging.getLogger(__name__)
_BATCH_TOKENS = {"cpu": 1500, "int8": 3000, "cuda": 3000}
_MOST_IN_A_BATCH = 64
_LONGEST_INPUT = 400
_LARGE = 20_000_000  # Weights. Smaller models gain little from quantising, and lose more.
_VERY_LARGE = 200_000_000  # With fewer, Python's share of each step undoes what `int8` gains.


class NetworkDecoder:
    def __init__(self, folder: Path, threads: int) -> None:
        with loading(folder):
            self.vocabulary = Vocabulary.of_folder(folder)
        record = read_json(folder / RECORD)
        self._longest_input = record["recipe"].get("longest_input", _LONGEST_INPUT)
        self._word_penalty = record["recipe"].get("unseen_word_penalty", 0)
        # An export lacks the list if it would give withheld text away.
        self.words = KnownWords(folder) if self._word_penalty and (folder / WORDS_FILE).exists() else None
        self._folder, self._weights, self._threads = folder, record["parameters"], threads
        self._int8: Transformer | None = None
        on_best_device(self._start, "Translating", self._weights)

    def _start(self, device: DeviceName) -> None:
        # A batch for each core is faster than all cores on one batch.
        self._device, self._workers = device, self._threads if device == "cpu" else 1
        if device == "cpu" and self._weights > _VERY_LARGE and not self.vocabulary.lemmas:
            from parlata.models.int8.reading import read_transformer  # Small models need no torch.

            self._int8 = read_transformer(self._folder, self.vocabulary)
        self._translator = None if self._int8 else self._load_translator()

    def _load_translator(self) -> ctranslate2.Translator:
        device, folder, precision = self._device, self._folder / "ctranslate2", "float32"
        if self._weights > _LARGE:
            supported = ctranslate2.get_supported_compute_types(device)
            # T5 overflows float16.
            half = "bfloat16" if self.vocabulary.conventions.prefix else "float16"
            precision = next(name for name in (half, "int8_float32", "float32") if name in supported)
        log.info("CTranslate2 runs on %s in %s", device, precision)
        if device == "cuda":
            load_cublas()
        with loading(folder / "model.bin"):
            translator = ctranslate2.Translator(
                str(folder), device, compute_type=precision, inter_threads=self._workers, intra_threads=1
            )
        if device == "cuda":  # Loading alone runs no kernel.
            empty = Example([self.vocabulary.end], [], lemmas=[0] if self.vocabulary.lemmas else [])
            translator.translate_batch([self._source_tokens(empty)], max_decoding_length=2)
        return translator

    def guesses(self, parts: Sequence[str], direction: Languages, beam: int) -> list[list[str]]:
        """For each text, the best first."""
        examples = self.vocabulary.encode([TextPair(part, "", direction) for part in parts])
        return self._in_batches(
            examples, partial(self._search, language=direction[1], beam=beam), "Translating"
        )

    def log_ps(
        self, sources: Sequence[str], targets: Sequence[str], direction: Languages
    ) -> list[list[float]]:
        """The log-probabilities of each target's tokens, given its source."""
        texts = [TextPair(source, target, direction) for source, target in zip(sources, targets, strict=True)]
        forced = len(self.vocabulary.openings(direction)[1])
        translator = self._translator = self._translator or self._load_translator()

        def of_batch(batch: Sequence[Example]) -> list[list[float]]:
            results = translator.score_batch(
                list(map(self._source_tokens, batch)),
                [self.vocabulary.tokens(example.target[:-1]) for example in batch],
                max_input_length=1000,
                max_batch_size=200,  # Every token's logits are held at once.
                batch_type="tokens",
            )
            return [found.log_probs[forced:] for found in results]

        return self._in_batches(self.vocabulary.encode(texts), of_batch, "Scoring")

    def parts(self, sentence: str, direction: Languages) -> Iterator[str]:
        """A sentence that is too long for the model goes in parts, rather than being cut off."""
        (example,) = self.vocabulary.encode([TextPair(sentence, "", direction)])
        if len(example.source) <= self._longest_input or (
            " " not in sentence and len(example.source) <= _LONGEST_INPUT
        ):
            yield sentence
        else:
            for part in halves(sentence):
                yield from self.parts(part, direction)

    def _in_batches(
        self, examples: list[Example], work: Callable[[Sequence[Example]], list[Result]], label: str
    ) -> list[Result]:
        """Batches of similar lengths, longest first and as many for each core, which then end together."""
        order = sorted(range(len(examples)), key=lambda index: -len(examples[index].source))
        batches = []
        remaining = [examples[index] for index in order]
        at, share = 0, sum(len(example.source) for example in examples) / self._workers
        tokens = share / max(1, math.ceil(share / _BATCH_TOKENS["int8" if self._int8 else self._device]))
        while at < len(remaining):
            size = min(_MOST_IN_A_BATCH, math.ceil(tokens / len(remaining[at].source)))
            batches.append(remaining[at : at + size])
            at += size
        with ThreadPoolExecutor(self._workers) as pool:
            done = progress(pool.map(partial(in_halves, work), batches), label, total=len(batches))
            results = dict(zip(order, (result for batch in done for result in batch), strict=True))
        return [results[index] for index in range(len(examples))]

    def _search(self, batch: Sequence[Example], language: str, beam: int) -> list[list[str]]:
        search = partial(self._search_int8, self._int8) if self._int8 else self._search_ctranslate2
        found = search(batch, 2 * beam if self.words else beam)
        return [self._ranked(own, example, language) for example, own in zip(batch, found, strict=True)]

    def _search_int8(self, model: "Transformer", batch: Sequence[Example], beam: int) -> list[Hypotheses]:
        from parlata.models.int8.search import beam_search

        vocabulary, sources, prefix = self.vocabulary, [one.source for one in batch], batch[0].target[:-1]
        limits = list(map(_output_limit, batch))
        found = beam_search(model, sources, prefix, limits, beam, vocabulary.end, vocabulary.unknown)
        return [[(score, vocabulary.tokens(ids)) for score, ids in own] for own in found]

    def _search_ctranslate2(self, batch: Sequence[Example], beam: int) -> list[Hypotheses]:
        assert self._translator
        prefixes = [self.vocabulary.tokens(example.target[:-1]) for example in batch]
        results = self._translator.translate_batch(
            list(map(self._source_tokens, batch)),
            target_prefix=prefixes if prefixes[0] else None,
            beam_size=beam,
            num_hypotheses=beam,
            return_scores=True,
            disable_unk=True,
            max_input_length=0,
            min_decoding_length=1 + len(prefixes[0]),
            max_decoding_length=_output_limit(batch[0]) + len(prefixes[0]),
        )
        return [list(zip(result.scores, result.hypotheses, strict=True)) for result in results]

    def _ranked(self, hypotheses: Hypotheses, example: Example, language: str) -> list[str]:
        # Each is held to its own limit, so that a runaway output does not depend on its batch.
        texts = [self.vocabulary.decode(tokens[: _output_limit(example)]) for _, tokens in hypotheses]
        if not self.words:
            return texts
        scores = [
            score - self._word_penalty * self.words.unseen(text, language) / len(tokens)
            for text, (score, tokens) in zip(texts, hypotheses, strict=True)
        ]
        return [texts[index] for index in sorted(range(len(texts)), key=lambda index: -scores[index])]

    def _source_tokens(self, example: Example) -> list[str]:
        tokens = self.vocabulary.tokens(example.source)
        if not example.lemmas:
            return tokens
        return [f"{token}\uffe8{lemma}" for token, lemma in zip(tokens, example.lemmas, strict=True)]


def halves(sentence: str) -> tuple[str, str]:
    """Cut near the middle: best after punctuation, then between a long word and a short one, which leads."""
    words = sentence.split(" ")
    if len(words) == 1:
        return sentence[: len(sentence) // 2], sentence[len(sentence) // 2 :]

    def cost(at: int) -> float:
        before, after = words[at - 1], words[at]
        is_pause = before[-1] in ",;:)" or after[0] == "("
        harm = 0 if is_pause else 0.2 if len(before) > 3 >= len(after) else 0.35 if len(before) > 3 else 0.5
        return harm + abs(at / len(words) - 0.5)

    at = min(range(1, len(words)), key=cost)
    return " ".join(words[:at]), " ".join(words[at:])


def _output_limit(example: Example) -> int:
    """A vocabulary made for other languages can need three pieces for each of the source's."""
    return min(1000, 3 * len(example.source) + 10)
