"""`parlata models`: list, restore and delete the models in the store."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from parlata.cli.project import add_project_options, in_project, project_options
from parlata.cli.safekeeping import Busy, keep_models, locked
from parlata.config.project import Config
from parlata.errors import ParlataError, suggest
from parlata.models.store.versions import Shelf, Version, shelves, trained_models
from parlata.planning.corpora import store_of
from parlata.runtime.fingerprints import files_under

_HEADER = ("language", "model", "version", "trained", "data", "examples", "updates", "MB", "", "chrF")


def main(arguments: list[str], build: Callable[[list[str]], bool]) -> bool:
    """`build` runs the workflow with the arguments that it is given."""
    asked = _parser().parse_args(arguments)
    path = None
    with in_project(asked) as config:
        project = _Project(config)
        if asked.action == "list":
            print(project.listing(asked.lang, asked.model))
        elif asked.action == "delete":
            project.delete(asked.lang, asked.model, asked.version, asked.old)
        else:
            path = project.restore(asked.lang, asked.model, asked.version, asked.undo)
    return not path or build([path, "--quiet=all", *project_options(asked)])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="parlata models",
        usage="""%(prog)s [list [LANG [MODEL]]]
       %(prog)s restore LANG MODEL (VERSION | --undo)
       %(prog)s delete (LANG MODEL VERSION... | [LANG [MODEL]] --old)""",
        description="Every trained model is kept in the store. List them, restore one, or delete old ones.",
    )
    parser.add_argument("action", nargs="?", default="list", choices=("list", "restore", "delete"))
    parser.add_argument("lang", nargs="?", metavar="LANG", help="a language of the config")
    parser.add_argument("model", nargs="?", metavar="MODEL", help="a recipe's name")
    parser.add_argument("version", nargs="*", metavar="VERSION", help="as the list shows it")
    parser.add_argument("--undo", action="store_true", help="let the model follow its recipe and data again")
    parser.add_argument("--old", action="store_true", help="all versions but the newest and those in use")
    add_project_options(parser)
    return parser


class _Project:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._results, self._store = Path(self._config.results), Path(store_of(self._config))
        # Those of a run that was killed, or of release 0.3.0. A run that is under way keeps its own.
        if any(self._unkept()):
            with suppress(Busy), locked(self._results):
                for lang in self._config.languages:
                    keep_models(self._results / lang, self._store / lang)

    def listing(self, lang: str | None, name: str | None) -> str:
        rows = [
            _row(code, shelf, version, self._state(code, shelf, version))
            for code, shelf in self._shelves(lang, name)
            for version in shelf.versions()
        ]
        if not rows:
            return f"{self._store} holds no trained model yet."
        widths = [max(map(len, column)) for column in zip(_HEADER, *rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (_HEADER, *rows))
        return "\n".join([*lines, f"Each loads from {self._store}/LANGUAGE/models/MODEL/VERSION."])

    def restore(self, lang: str | None, name: str | None, ids: list[str], undo: bool) -> str | None:
        """The path to build, if any."""
        if not name or len(ids) + undo != 1:
            raise ParlataError("restore takes a language, a model, and either one version or --undo.")
        ((_, shelf),) = self._shelves(lang, name)
        with locked(self._results):
            shelf.restore(None if undo else _find(shelf, ids[0]))
        if undo:
            print(f"From the next run on, '{name}' follows its recipe and its data again.")
            return None
        print(
            f"'{name}' is now version {ids[0]}. Runs score and export it, and train no other, until --undo."
        )
        return f"{self._config.results}/{lang}/models/{name}"

    def delete(self, lang: str | None, name: str | None, ids: list[str], old: bool) -> None:
        if bool(ids) == old:
            raise ParlataError("delete takes either a language, a model and its versions, or --old.")
        with locked(self._results):
            chosen = []
            for code, shelf in self._shelves(lang, name):
                for version in (
                    shelf.versions()[1:] if old else [_find(shelf, id) for id in dict.fromkeys(ids)]
                ):
                    if not (state := self._state(code, shelf, version)):
                        chosen.append((shelf, version))
                    elif not old:
                        raise ParlataError(
                            f"Version {version.id} of '{name}' is {state}, so nothing was deleted."
                        )
            for shelf, version in chosen:
                shelf.delete(version)
                print(f"Deleted {version.folder}")
        if not chosen:
            print("There is no old model to delete.")

    def _unkept(self) -> Iterator[bool]:
        for lang in self._config.languages:
            for name, model in trained_models(self._results / lang).items():
                yield not (Shelf(self._store / lang, name).folder / model.id).exists()

    def _shelves(self, lang: str | None, name: str | None) -> list[tuple[str, Shelf]]:
        languages = self._config.languages
        if lang and lang not in languages:
            raise ParlataError(f"The config has no language '{lang}'. {suggest(lang, languages)}")
        found = [
            (code, shelf) for code in ([lang] if lang else languages) for shelf in shelves(self._store / code)
        ]
        names = [shelf.name for _, shelf in found]
        if name and name not in names:
            raise ParlataError(f"The store has no model '{name}' for {lang}. {suggest(name, names)}")
        return [(code, shelf) for code, shelf in found if name in (None, shelf.name)]

    def _state(self, lang: str, shelf: Shelf, version: Version) -> str:
        if shelf.restored() == version:
            return "restored"
        present = trained_models(self._results / lang).get(shelf.name)
        return "in use" if present and present.id == version.id else ""


def _find(shelf: Shelf, id: str) -> Version:
    versions = {version.id: version for version in shelf.versions()}
    if id not in versions:
        raise ParlataError(f"'{shelf.name}' has no version '{id}'. It has {', '.join(versions) or 'none'}.")
    return versions[id]


def _row(lang: str, shelf: Shelf, version: Version, state: str) -> tuple[str, ...]:
    stages = version.record["stages"]
    main = (
        row
        for row in version.scores
        if (row["metric"], row["references"], row["subset"]) == ("chrF", "all", "all")
    )
    spaces: dict[tuple[str, str], str] = {}
    scores: dict[str, str] = {}
    for row in main:  # In the first space that it is scored in. A test set's hash tells its versions apart.
        if spaces.setdefault((row["test_set"], row["direction"]), row["space"]) == row["space"]:
            test_hash = row["signature"].rpartition("test:")[2][:4]
            scores[f"{row['test_set']}@{test_hash} {row['direction']}"] = row["score"]
    return (
        lang,
        shelf.name,
        version.id,
        f"{version.trained:%Y-%m-%d %H:%M}",
        version.data_hash,
        f"{stages[-1]['pairs']:,}",
        f"{sum(stage['curve'][-1]['step'] for stage in stages if stage['curve']):,}",
        f"{sum(file.stat().st_size for file in files_under(version.folder)) / 1e6:,.1f}",
        state,
        ", ".join(map(" ".join, scores.items())) or "not scored",
    )
