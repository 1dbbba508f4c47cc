"""What a `spelling.yaml` may hold. docs/spelling.md describes it."""

import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, Field, model_validator

from parlata.config.base import Settings
from parlata.text.packs import COMMON_SPELLING, pack_files, read_pack


def _check_text(text: str) -> str:
    if "\n" in text:
        raise ValueError(f"{text!r} holds a line break.")
    return unicodedata.normalize("NFC", text)


def _check_pattern(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"'{pattern}' is not a regular expression: {error}.") from None
    return pattern


def _check_replacements(table: dict[str, str]) -> dict[str, str]:
    for pattern, replacement in table.items():
        try:
            # A replacement is read only once there is a match, so make sure of one.
            _check_text(regex.sub(f"(?:{pattern})|", replacement, ""))
        except (regex.error, IndexError) as error:
            raise ValueError(f"'{replacement}' cannot replace '{pattern}': {error}.") from None
    return table


def _check_letter(letter: str) -> str:
    if len(letter) != 1:
        raise ValueError(f"'{letter}' is not one character. Put it under 'parts'.")
    return letter


def _check_word(word: str) -> str:
    if word.split() != [word]:
        raise ValueError(f"'{word}' is not one word. Put it under 'phrases'.")
    return word


def _check_plain_word(word: str) -> str:
    if not regex.fullmatch(r"[\p{L}\p{M}']+", word) or word != word.lower():
        raise ValueError(f"write '{word}' as one word, in lower case and with straight apostrophes.")
    return word


Text = Annotated[str, AfterValidator(_check_text)]
Pattern = Annotated[Text, AfterValidator(_check_pattern)]
Replacements = Annotated[dict[Pattern, Text], AfterValidator(_check_replacements)]
PlainWords = dict[Annotated[Text, AfterValidator(_check_plain_word)], Text]


def substitutions(replacements: Mapping[str, str]) -> Callable[[str], str]:
    """A function that applies these `Replacements` in order."""
    compiled = [(regex.compile(pattern), new) for pattern, new in replacements.items()]

    def in_turn(text: str) -> str:
        for pattern, new in compiled:
            if pattern.search(text):  # Much cheaper than a substitution that finds nothing.
                text = pattern.sub(new, text)
        return text

    return in_turn


class Standard(Settings):
    """Respellings for running text. They keep its case, and spare what `Guards` describes."""

    words: PlainWords = Field(default_factory=dict)
    elisions: PlainWords = Field(default_factory=dict)
    parts: Replacements = Field(default_factory=dict)


class Guards(Settings):
    keep: tuple[Pattern, ...] = ()
    own_words: tuple[Pattern, ...] = ()
    foreign_words: tuple[Pattern, ...] = ()
    clipped_words: tuple[Pattern, ...] = ()


class Step(Settings):
    """One of these keys."""

    standardise: Standard | None = None
    lowercase_except: Text | None = None
    strip_accents: Text | None = None
    letters: dict[Annotated[Text, AfterValidator(_check_letter)], Text] | None = None
    words: dict[Annotated[Text, AfterValidator(_check_word)], Text] | None = None
    parts: Replacements | None = None
    phrases: Replacements | None = None
    fold: Literal[True] | None = None

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        if given == "lowercase":
            return {"lowercase_except": ""}
        return {given: True} if isinstance(given, str) else given

    @classmethod
    def keys_allowed(cls) -> list[str]:
        return ["lowercase", *cls.model_fields]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("a step is one key with its rules. Start each step with '- '.")
        return self


class Rules(Settings):
    """A pack's steps for each space."""

    guards: Guards = Guards()
    std: tuple[Step, ...] = ()
    full: tuple[Step, ...] = ()
    tokenized: tuple[Step, ...] = ()
    folded: tuple[Step, ...] = ()


class CommonRules(Settings):
    """The steps that come before and after those of any pack."""

    before: Rules = Rules()
    after: Rules = Rules()


@cache
def rules_of(language: str) -> Rules:
    return read_pack(Rules, pack_files(language, "spelling.yaml"))


@cache
def steps_of(language: str, space: str) -> tuple[Step, ...]:
    own, common = rules_of(language), read_pack(CommonRules, [COMMON_SPELLING])
    first = own.std if space == "full" else ()
    return (*first, *getattr(common.before, space), *getattr(own, space), *getattr(common.after, space))
