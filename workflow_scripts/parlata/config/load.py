"""Load a config, and check its parts against each other and the disk."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from parlata import PROJECT_FILE, ROOT
from parlata.config import evaluation_mistakes, recipe_checks
from parlata.config.base import BASELINE, DRAWN_TEST
from parlata.config.project import Config, LanguageEntry
from parlata.config.reading import describe, read_yaml
from parlata.config.recipes import Recipe
from parlata.config.source import Input, files_in
from parlata.config.texts import AlignedText
from parlata.errors import ParlataError, suggest


def implied_config(given: Iterable[Path]) -> Path | None:
    """The config file to read before these. None if they replace it, rather than add recipes to it."""
    files = [read_yaml(Path(path)) for path in given]
    keys = {key for file in files for key in file}
    if files and ("languages" in keys or keys.isdisjoint({"models", "recipes"})):
        return None
    return Path(PROJECT_FILE) if Path(PROJECT_FILE).exists() else ROOT / "config" / "config.yaml"


def load_config(given: Mapping[str, Any], base: Path = Path()) -> Config:
    """The config with the shipped recipes added. Its inputs' paths are taken from `base`."""
    try:
        config = Config.model_validate(given, context={"base": base})
    except ValidationError as error:
        raise _refusal([describe(details, given) for details in error.errors()]) from None
    shipped = read_yaml(ROOT / "config" / "recipes.yaml")
    recipes = {name: Recipe.model_validate(recipe) for name, recipe in shipped.items()}
    recipes |= config.recipes
    if mistakes := list(recipe_checks.wrong_references(recipes)):
        raise _refusal(mistakes)
    whole = {name: recipe_checks.completed(recipes, name) for name in recipes}
    languages = {
        code: entry.model_copy(update={"models": [*entry.models, *config.models]})
        if _has_pairs(entry)
        else entry
        for code, entry in config.languages.items()
    }
    config = config.model_copy(update={"recipes": whole, "languages": languages})
    if mistakes := list(_mismatches(config)):
        raise _refusal(mistakes)
    return config


def _has_pairs(entry: LanguageEntry) -> bool:
    return any(source.partner for source in entry.sources.values())


def _refusal(mistakes: list[str]) -> ParlataError:
    return ParlataError("\n  ".join(["The config has a mistake:", *dict.fromkeys(mistakes)]))


def _mismatches(config: Config) -> Iterator[str]:
    """Mistakes that show only when one part of the config is held against another, or the disk."""
    if BASELINE in config.recipes:
        yield f"recipes.{BASELINE}: this name belongs to the baseline."
    yield from recipe_checks.wrong_settings(config.recipes)
    yield from evaluation_mistakes.mistakes(config)
    if config.store and Path(config.store).resolve().is_relative_to(Path(config.results).resolve()):
        yield "store: must lie outside 'results', so that deleting results keeps the frozen test sets."
    for name in config.models:  # A language that cannot follow it goes without, if another can.
        lacks = [list(_wrong_model(name, code, entry, config)) for code, entry in config.languages.items()]
        yield from chain(*lacks) if all(lacks) else ()
    for code, entry in config.languages.items():
        for mistake in (*_wrong_names(code, entry, config), *_wrong_inputs(code, entry)):
            yield f"languages.{code}.{mistake}"


def _wrong_names(code: str, entry: LanguageEntry, config: Config) -> Iterator[str]:
    source_lists = {f"training_sets.{name}": sources for name, sources in entry.training_sets.items()}
    for key, names in {**source_lists, "split.sources": entry.split.sources}.items():
        for name in names:
            if name not in entry.sources:
                yield f"{key}: unknown source '{name}'. {suggest(name, entry.sources)}"
    for name in entry.models:
        if name not in config.models:
            yield from _wrong_model(name, code, entry, config)
    for key, file in entry.lexicon.files():
        if file.path and not Path(file.path).is_file() and not entry.lexicon.optional:
            yield f"lexicon.{key}: {file.path} is not a file."
    if DRAWN_TEST in entry.test_sets:
        yield f"test_sets.{DRAWN_TEST}: this name belongs to the set drawn from the corpus."


def _wrong_model(name: str, code: str, entry: LanguageEntry, config: Config) -> Iterator[str]:
    if name not in config.recipes:
        yield f"models: unknown recipe '{name}'. {suggest(name, config.recipes)}"
    elif _has_pairs(entry):
        for lack in recipe_checks.lacks(name, config.recipes, code, entry, entry.sources):
            yield f"models: {lack}"
    else:
        yield "models: no source has a 'partner', so there are no pairs to train on."


def _wrong_inputs(code: str, entry: LanguageEntry) -> Iterator[str]:
    inputs: dict[str, Input] = {f"sources.{name}": source for name, source in entry.sources.items()}
    inputs |= {f"test_sets.{name}": test_set for name, test_set in entry.test_sets.items()}
    for where, given in inputs.items():
        if not given.optional:
            for key, absence in given.absences():
                yield f"{where}.{key}: {absence} Correct the path, or set 'optional: true'."
        for key, file in given.files():
            for path in (found.path for found in files_in(file)):
                if path and "{" in path:
                    yield f"{where}.{key}: Snakemake reads the braces in {path} as a wildcard. Rename it."
        languages = given.languages(code)
        if languages and languages[0] == languages[1]:
            yield f"{where}.partner: must differ from the first language, '{languages[0]}'."
        first = getattr(given, "first_language", None)
        if languages and first and first not in languages:
            yield f"{where}.first_language: must be '{languages[0]}' or '{languages[1]}'."
        if isinstance(given, AlignedText):
            allowed = [*given.languages(code), "score", "group"]
            for key in given.columns:
                if key not in allowed:
                    yield f"{where}.columns: unknown key '{key}'. {suggest(key, allowed)}"
