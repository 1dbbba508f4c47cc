"""Turn text into a model's token sequences, and back, without importing torch."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel
from tokenizers import Tokenizer, models

from parlata.errors import ParlataError
from parlata.io.files import read_json
from parlata.io.tables import Languages
from parlata.models.lemmas import Lemmas
from parlata.models.store.stages import RECORD as RECORD
from parlata.text.languages import language
from parlata.text.spelling import Space, respell

END, UNKNOWN = "</s>", "<unk>"  # Their ids differ: MADLAD-400 has `<unk>` where T5 has `<pad>`.
_CONTROLS = ("<s>", "<pad>", END, UNKNOWN)
UNLINKED = -100
# Where a word starts and ends in the source, and its partner in the target.
WordLink = tuple[int, int, int, int]


class TextPair(NamedTuple):
    """A pair, in the model's spelling."""

    source: str
    target: str
    direction: Languages
    links: Sequence[WordLink] = ()


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    lemmas: Sequence[int] = ()  # For each source token.
    links: Sequence[int] = ()  # For each target token, the position of its source.

    @property
    def size(self) -> int:
        return len(self.source) + len(self.target)

    @property
    def longest(self) -> int:
        return max(len(self.source), len(self.target))


class Conventions(BaseModel):
    """How a model wants its text. They are kept in its record, so that later packs cannot change them."""

    tokens: dict[str, str]  # By language: its token or, for T5, its name in the prefix.
    prefix: str | None = None  # T5's. Without one, both sides begin with their language's token.
    spelling: dict[str, Space] = {}


def prefix_for(prefix: str, direction: Languages, names: dict[str, str]) -> str:
    source, target = (names.get(code) or name_in(prefix, code) for code in direction)
    return prefix.format(source=source, target=target, source_code=source, target_code=target).strip()


def name_in(prefix: str, code: str) -> str:
    return language(code).short_code if "_code}" in prefix else language(code).names[0]


class Vocabulary:
    def __init__(self, serialised: str, conventions: Conventions, lemmas: Lemmas | None = None) -> None:
        self.conventions, self.lemmas = conventions, lemmas
        self._serialised = _with_controls_apart(serialised) if conventions.prefix else serialised
        self._tokenizer = self._load()
        self.end, self.unknown = map(self._tokenizer.token_to_id, (END, UNKNOWN))
        self._openings: dict[Languages, tuple[list[int], list[int]]] = {}

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        conventions = Conventions.model_validate(read_json(folder / RECORD))
        return cls((folder / "tokenizer.json").read_text("utf-8"), conventions, Lemmas.of_folder(folder))

    def spelled(self, texts: Sequence[str], code: str) -> list[str]:
        return respell(texts, code, self.conventions.spelling.get(code, "raw"))

    def openings(self, direction: Languages) -> tuple[list[int], list[int]]:
        """What comes before the source's pieces, and before the target's. Both end with `</s>`."""
        if direction not in self._openings:
            prefix = self.conventions.prefix
            if prefix is None:
                self._openings[direction] = (
                    [self._language_id(direction[0])],
                    [self._language_id(direction[1])],
                )
            else:
                text = prefix_for(prefix, direction, self.conventions.tokens)
                if text.startswith("<"):
                    self._id(text, direction[1])
                self._openings[direction] = self._tokenizer.encode(text, add_special_tokens=False).ids, []
        return self._openings[direction]

    def encode(
        self, texts: Sequence[TextPair], dropout: float = 0, rng: random.Random | None = None
    ) -> list[Example]:
        tokenizer = self._without_merges(dropout, rng) if dropout and rng else self._tokenizer
        sides = tokenizer.encode_batch(
            [side for text in texts for side in text[:2]], add_special_tokens=False
        )
        return list(map(self._example, texts, sides[::2], sides[1::2]))

    def lacking(self, texts: Sequence[str], code: str) -> Counter[str]:
        """The characters of these texts that the model would read as `<unk>`."""
        seen = Counter("".join(self.spelled(texts, code)))
        alone = self._tokenizer.encode_batch(list(seen), add_special_tokens=False)
        unknown = (one for one, own in zip(seen, alone, strict=True) if self.unknown in own.ids)
        return Counter({one: seen[one] for one in unknown})

    def tokens(self, ids: Iterable[int]) -> list[str]:
        """Spare rows of the embedding have an empty one."""
        return [self._tokenizer.id_to_token(number) or "" for number in ids]

    def decode(self, tokens: Iterable[str]) -> str:
        """Spare rows of the embedding have no token of their own, and give no text."""
        ids = [number for token in tokens if (number := self._tokenizer.token_to_id(token)) is not None]
        return self._tokenizer.decode(ids, skip_special_tokens=True)

    def _example(self, text: TextPair, source: Any, target: Any) -> Example:
        before, target_before = self.openings(text.direction)
        lemmas, links = [], []
        if self.lemmas:
            pieces = self.lemmas.of_pieces(text.source, text.direction[0], source.offsets)
            lemmas = [0] * len(before) + pieces + [0]
        if text.links:
            found = _token_links(text.links, source, target)
            links = [UNLINKED] * len(target_before)
            links += [found[at] + len(before) if at in found else UNLINKED for at in range(len(target))]
            links.append(len(before) + len(source))
        return Example(
            [*before, *source.ids, self.end], [*target_before, *target.ids, self.end], lemmas, links
        )

    def _language_id(self, code: str) -> int:
        if code in self.conventions.tokens:
            return self._id(self.conventions.tokens[code], code)
        # A pretrained base knows more languages than the model was made for.
        special = (token.content for token in self._tokenizer.get_added_tokens_decoder().values())
        own = [token for token in special if token.startswith(f"{code}_")]
        return self._id(own[0] if len(own) == 1 else language(code).token, code)

    def _id(self, token: str, code: str) -> int:
        found = self._tokenizer.token_to_id(token)
        if found is None:
            known = ", ".join(self.conventions.tokens)
            raise ParlataError(
                f"The model has no token '{token}' for the language '{code}'. It was made for {known}."
            )
        return found

    def _load(self) -> Any:
        tokenizer: Any = Tokenizer.from_str(self._serialised)
        tokenizer.encode_special_tokens = True  # "</s>" in a sentence is text.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    @cached_property
    def _spare(self) -> tuple[Any, dict[str, Any]]:
        return self._load(), json.loads(self._serialised)["model"]

    def _without_merges(self, share: float, rng: random.Random) -> Any:
        """The library's own BPE-dropout cannot be seeded, so a run could be neither repeated nor resumed."""
        tokenizer, whole = self._spare
        merges = [tuple(merge) for merge in whole["merges"] if rng.random() >= share]
        tokenizer.model = models.BPE(whole["vocab"], merges, unk_token=UNKNOWN)
        return tokenizer


def mend_unknown_id(model: dict[str, Any]) -> None:
    """transformers writes 2 for every T5's unknown piece, and in MADLAD-400 that is the end of the text."""
    model["unk_id"] = [piece for piece, _ in model["vocab"]].index(UNKNOWN)


def _with_controls_apart(serialised: str) -> str:
    """A T5's tokenizer that reads no text as a control token, as a unigram model does with their names."""
    saved = json.loads(serialised)
    mend_unknown_id(saved["model"])  # Release 0.3.0 kept the wrong one.
    for entry in saved["model"]["vocab"]:
        if entry[0] in _CONTROLS:
            entry[1] = -1000.0  # Its log-probability, far below that of its characters one by one.
    return json.dumps(saved)


def _token_links(links: Sequence[WordLink], source: Any, target: Any) -> dict[int, int]:
    """Within two linked words, a target piece goes with the source piece at the same share of its word."""
    found = {}
    offsets = target.offsets
    for start, end, target_start, target_end in links:
        for piece in range(target.char_to_token(target_start), target.char_to_token(target_end - 1) + 1):
            middle = (max(offsets[piece][0], target_start) + min(offsets[piece][1], target_end)) / 2
            share = (middle - target_start) / (target_end - target_start)
            found[piece] = source.char_to_token(min(end - 1, start + int(share * (end - start))))
    return found
