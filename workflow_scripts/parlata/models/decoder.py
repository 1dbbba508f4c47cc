"""Translate with a finished model, on CTranslate2."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import ctranslate2

from parlata.files import write_lines
from parlata.models.vocabulary import Vocabulary
from parlata.progress import progress
from parlata.tables import Languages, read_versions
from parlata.text.sentences import split_sentences
from parlata.text.tidy import tidy

log = logging.getLogger(__name__)
_BATCH = 32
_MAX_SOURCE_TOKENS = 400


class Decoder:
    def __init__(self, folder: Path, beam: int, threads: int) -> None:
        self._vocabulary = Vocabulary((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self._translator = ctranslate2.Translator(str(folder / "ctranslate2"), intra_threads=threads)
        self._beam = beam

    def translate(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        """One line for each line. Models drop all but a line's first sentence, so each goes alone."""
        sequences = [self._sequences(line, source) for line in lines]
        flat = [sequence for line in sequences for sequence in line]
        log.info(
            "%d input pieces are not in the vocabulary",
            sum(ids.count(self._vocabulary.unknown) for ids in flat),
        )
        order = sorted(range(len(flat)), key=lambda index: len(flat[index]))
        done: dict[int, str] = {}
        for start in progress(range(0, len(order), _BATCH), f"Translating {source}-{target}"):
            batch = order[start : start + _BATCH]
            done.update(zip(batch, self._search([flat[index] for index in batch], target), strict=True))
        outputs = (done[index] for index in range(len(flat)))
        return [tidy(" ".join(islice(outputs, len(line)))) for line in sequences]

    def _sequences(self, line: str, language: str) -> list[list[int]]:
        """A sentence that is too long for the model goes in parts, rather than being cut off."""
        return [
            [start, *pieces[at : at + _MAX_SOURCE_TOKENS], end]
            for start, *pieces, end in self._vocabulary.encode(
                split_sentences(tidy(line), language), language
            )
            for at in range(0, len(pieces), _MAX_SOURCE_TOKENS)
        ]

    def _search(self, batch: list[list[int]], target: str) -> list[str]:
        prefix = self._vocabulary.tokens([self._vocabulary.language_id(target)])
        results = self._translator.translate_batch(
            [self._vocabulary.tokens(ids) for ids in batch],
            target_prefix=[prefix] * len(batch),
            beam_size=self._beam,
            disable_unk=True,
            max_input_length=0,
            max_decoding_length=_output_limit(batch[-1]),
        )
        # Each is held to its own limit, so that a runaway output does not depend on its batch.
        outputs = (
            result.hypotheses[0][: _output_limit(ids)] for ids, result in zip(batch, results, strict=True)
        )
        return [self._vocabulary.decode(tokens) for tokens in outputs]


def _output_limit(source: list[int]) -> int:
    return 2 * len(source) + 10


def translate_test_set(
    model: Path, table: Path, direction: Languages, beam: int, threads: int, translations: Path
) -> None:
    sources = [versions[0] for versions in read_versions(table, direction[0])]
    write_lines(translations, Decoder(model, beam, threads).translate(sources, *direction))
