"""What a `spelling.yaml` may hold."""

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
    """Whole words in lower case, each with its standard spelling."""
    elisions: PlainWords = Field(default_factory=dict)
    """The same for forms that are joined to the next word, as in `"ch'": chi`."""
    parts: Replacements = Field(default_factory=dict)
    """Regular expressions to replace inside a word, in lower case."""


class Guards(Settings):
    """Regular expressions that tell `standardise` what to leave alone.

    It always spares acronyms, capitals inside a sentence, compounds, addresses, markup and quoted words.
    """

    keep: tuple[Pattern, ...] = ()
    """Text that starts at a word which must not change."""
    own_words: tuple[Pattern, ...] = ()
    """Whole words which show that a clause is in the language."""
    foreign_words: tuple[Pattern, ...] = ()
    """Whole words which show that it is not."""
    shared_words: tuple[Pattern, ...] = ()
    """Words that a neighbouring language spells alike. They are respelled only among `own_words`."""
    clipped_words: tuple[Pattern, ...] = ()
    """Words whose first or last apostrophe is no quotation mark."""


class Step(Settings):
    """One of these keys, or the word `lowercase` or `fold`. All but `standardise` leave single spaces."""

    standardise: Standard | None = None
    """Respell running text. This is the step to use in `std`."""
    lowercase_except: Text | None = None
    """Put all but these letters in lower case."""
    strip_accents: Text | None = None
    """These letters lose their accents, in either case."""
    letters: dict[Annotated[Text, AfterValidator(_check_letter)], Text] | None = None
    """Replace single characters, all at once."""
    words: dict[Annotated[Text, AfterValidator(_check_word)], Text] | None = None
    """Replace whole words, as spaces divide them."""
    parts: Replacements | None = None
    """Replace regular expressions inside each word, in order."""
    phrases: Replacements | None = None
    """The same across a whole text."""
    fold: Literal[True] | None = None
    """Drop case and accents, and turn punctuation into spaces."""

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
    """A pack's `spelling.yaml`: each space's steps, run in order on text in NFC. It is not inherited."""

    guards: Guards = Field(default_factory=Guards)
    """What `standardise` must not change."""
    std: tuple[Step, ...] = ()
    """Steps to one spelling of common variants."""
    full: tuple[Step, ...] = ()
    """Steps that run after those of `std`."""
    tokenized: tuple[Step, ...] = ()
    """These get the text with spaces around its punctuation, and with its capitals still there."""
    folded: tuple[Step, ...] = ()
    """These get the text in lower case. With no steps, it only loses its accents and punctuation."""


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
