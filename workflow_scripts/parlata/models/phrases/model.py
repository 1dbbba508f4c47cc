"""A phrase-based model of several directions, and its folder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.io.tables import Languages
from parlata.lexicon.spelling import Array
from parlata.models.phrases import PHRASES_RECORD
from parlata.models.phrases.language import ORDERS, LanguageModel
from parlata.models.phrases.options import Proposer
from parlata.models.phrases.ranking import Scorer, chosen, rankings
from parlata.models.phrases.respelling import Respeller
from parlata.models.phrases.table import PhraseTable
from parlata.models.phrases.tokens import detokenise, tokenise
from parlata.models.phrases.translator import Translator, Weights, written

WIDER = 4  # Than the beam that is asked for: a hypothesis costs far less than a network's.


@dataclass
class PhraseModel:
    proposers: dict[Languages, Proposer]
    weights: Mapping[str, Mapping[str, Any]]  # Those of the "search", and of a network's "ranking".
    _translators: dict[Languages, Translator] = field(default_factory=dict)

    @property
    def languages(self) -> dict[str, LanguageModel]:
        return {one.code: one for own in self.proposers.values() for one in (own.source, own.target)}

    def translator(self, direction: Languages) -> Translator:
        if direction not in self.proposers:
            known = ", ".join(map("-".join, self.proposers))
            raise ParlataError(
                f"The model has no phrases for {'-'.join(direction)}. It was made for {known}."
            )
        if direction not in self._translators:
            self._translators[direction] = Translator(
                self.proposers[direction], Weights.of_record(self.weights["search"])
            )
        return self._translators[direction]

    def translate(self, sentences: Iterable[str], direction: Languages, beam: int) -> list[str]:
        translator = self.translator(direction)
        lattices = map(translator.sentence, map(tokenise, sentences))
        return [detokenise(written(one, translator.best(one, WIDER * beam))) for one in lattices]

    def translate_with(
        self, scorer: Scorer, sentences: Sequence[Sequence[str]], direction: Languages, beam: int
    ) -> list[str]:
        """With a network's `scorer`. Each sentence is given in parts that are short enough for it."""
        scored = rankings(self.translator(direction), sentences, WIDER * beam, scorer)
        weights = Weights.of_record(self.weights["ranking"])
        return [chosen(stretches, weights) for stretches in scored]

    def write(self, folder: Path, about: dict[str, Any]) -> None:
        """`about` is how it was made."""
        folder.mkdir()
        for code, own in self.languages.items():
            ngrams = dict(zip(ORDERS, own.ngrams, strict=True))
            _save(
                folder / f"{code}.npz",
                words=[*own.counts],
                counts=np.array([*own.counts.values()]),
                paradigms=own.paradigms,
                **ngrams,
            )
        for direction, proposer in self.proposers.items():
            _save(
                folder / f"{'-'.join(direction)}.npz",
                graphones=proposer.respeller.graphones,
                graphone_model=proposer.respeller.ngrams,
                **_table_parts(proposer.table, "phrase"),
                **_table_parts(proposer.patterns, "pattern"),
            )
        write_json(
            folder / PHRASES_RECORD, about | {"directions": [*self.proposers], "weights": self.weights}
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = read_json(folder / PHRASES_RECORD)
        languages, proposers = {}, {}
        for code in {code for direction in record["directions"] for code in direction}:
            own = _load(folder / f"{code}.npz")
            counts = dict(zip(own["words"], own["counts"].tolist(), strict=True))
            languages[code] = LanguageModel(
                code, counts, tuple(own[name] for name in ORDERS), own["paradigms"]
            )
        for source, target in record["directions"]:
            own = _load(folder / f"{source}-{target}.npz")
            proposers[source, target] = Proposer(
                languages[source],
                languages[target],
                _table(own, "phrase"),
                _table(own, "pattern"),
                Respeller(own["graphones"], own["graphone_model"]),
            )
        return cls(proposers, record["weights"])


def _table_parts(table: PhraseTable, name: str) -> dict[str, Any]:
    parts = [*table.rows], *table[1:]
    return {f"{name}_{part}": own for part, own in zip(PhraseTable._fields, parts, strict=True)}


def _table(stored: dict[str, Any], name: str) -> PhraseTable:
    sources, *rest = (stored[f"{name}_{part}"] for part in PhraseTable._fields)
    return PhraseTable({phrase: row for row, phrase in enumerate(sources)}, *rest)


def _save(path: Path, **parts: Array | list[str]) -> None:
    """A list is kept as the UTF-8 bytes of its lines."""
    arrays = {
        name: np.frombuffer("\n".join([*part, ""]).encode(), np.uint8) if isinstance(part, list) else part
        for name, part in parts.items()
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _load(path: Path) -> dict[str, Any]:
    with np.load(path) as stored:
        return {
            name: array.tobytes().decode().split("\n")[:-1] if array.dtype == np.uint8 else array
            for name, array in stored.items()
        }
