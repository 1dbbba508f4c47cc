"""What happens around a whole run: locking, clearing what is stale, and saying how it went."""

import atexit
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, suppress
from functools import cache
from pathlib import Path
from typing import Any

from parlata.cli.retraining import announcements
from parlata.cli.safekeeping import keep_models, locked
from parlata.config.project import Config
from parlata.errors import ParlataError
from parlata.io.files import ASIDE, remove
from parlata.models.store.versions import Shelf, trained_models
from parlata.planning import systems
from parlata.report.closing import failures, language_summary, score_summary
from parlata.runtime import fingerprints, orphans
from parlata.runtime.disk import check_writable, plain_errors
from parlata.wiring.plan import Language, Wildcards, plan

_CORPUS_REPORT = "corpus/report.html"
_STAND_IN = f"{ASIDE}report.html"
# The folders of a language's results that releases and exports are made from.
_SHARED_FROM = ("sources", "test_sets", "corpus", "models", "translations", "scores")


def target(
    files: Callable[[Language], list[str]], config: Config, *languages: str
) -> Callable[[Wildcards], list[str]]:
    """A named target's input function. It says what will be left out, in a dry run too."""

    @cache
    def announced() -> list[str]:
        chosen = [Language(config.results, lang) for lang in languages or config.languages]
        for language in chosen:
            for omission in _omissions(language):
                _say(f"{language.lang}: {omission}")
        try:
            return [path for language in chosen for path in files(language)]
        except ParlataError as error:
            sys.exit(str(error))

    return lambda wildcards: announced()


class Hooks:
    """The workflow's `onstart`, `onsuccess` and `onerror`. They read Snakemake's jobs and change none."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._locks = ExitStack()
        self._started = time.time()
        self._stored: set[str] = set()  # The versions that were there before this run.
        if workflow.is_main_process:
            atexit.register(self._end_dry_run, Path.cwd())

    def start(self) -> None:
        orphans.mark_run()
        with plain_errors():
            check_writable(self._folders_to_write())
        for results in sorted({language.results for language in self._languages()}):
            with plain_errors(Path(results, ".lock")):
                self._locks.enter_context(locked(Path(results)))
                fingerprints.claim(results)
        for language in self._languages():
            with plain_errors(Path(language.results, language.lang)):
                self._prepare(language)

    def succeed(self) -> None:
        for language in self._languages():
            _end_stand_in(Path(plan.corpora(language).folder))
            self._keep_models(language)
            _say(f"\n{language.lang}: results are in {plan.corpora(language).folder}")
            for line in self._summary(language):
                _say(f"  {line}")
        if any(language.results == plan.demo.results for language in self._languages()):
            _say(
                f"\nThe demo's results are in {Path(plan.demo.results).resolve()}. "
                "A sample this small gives toy scores: they show that the workflow runs, and nothing else."
            )

    def fail(self) -> None:
        for language in self._languages():
            _end_stand_in(Path(plan.corpora(language).folder))
        logs = [Path(log) for job in self._workflow.dag.jobs for log in job.log]
        for failure in failures(logs, self._started):
            _say(f"\nError: {failure}")
        for language in self._languages():
            self._keep_models(language)
        try:  # A full disk may have kept a job from writing its log, or from starting.
            check_writable(self._folders_to_write())
        except ParlataError as error:
            _say(f"\nError: {error}")

    def _end_dry_run(self, folder: Path) -> None:
        """Snakemake calls no hook in a dry run, which is when a user most wants to know."""
        if self._workflow.dag and self._workflow.dryrun:
            with chdir(folder), suppress(ParlataError):  # The real run says what is damaged.
                for language in self._languages():
                    self._announce(language)

    def _announce(self, language: Language) -> None:
        coming = self._outputs(language, self._workflow.dag.needrun_jobs(exclude_finished=False))
        for line in announcements(plan.models(language), coming):
            _say(f"{language.lang}: {line}")

    def _keep_models(self, language: Language) -> None:
        corpora = plan.corpora(language)
        with plain_errors(Path(corpora.store, "models")):
            keep_models(Path(corpora.folder), Path(corpora.store))

    def _prepare(self, language: Language) -> None:
        folder = Path(plan.corpora(language).folder)
        for leftover in list(folder.rglob(f"{ASIDE}*")):
            remove(leftover)
        self._keep_models(language)
        self._stored |= set(map(str, Path(plan.store(language)).glob("models/*/*")))
        self._announce(language)
        coming = self._outputs(language, self._workflow.dag.needrun_jobs())
        self._withdraw_stale(language, coming)
        if folder / _CORPUS_REPORT in coming:
            _begin_stand_in(folder)

    def _withdraw_stale(self, language: Language, coming: set[Path]) -> None:
        """What was made for sharing must not outlive the results or the permissions that it came from."""
        folder = Path(plan.corpora(language).folder)
        if not any(path.exists() and path.relative_to(folder).parts[0] in _SHARED_FROM for path in coming):
            return
        current = self._outputs(language, self._workflow.dag.jobs) - coming
        for path in [*folder.glob("release"), *folder.glob("exports/*")]:
            if path not in current:
                remove(path)
                if path not in coming:
                    again = "release" if path.parent == folder else "export"
                    _say(f"{language.lang}: {path} was out of date and is removed. `{again}` makes it anew.")
        with suppress(OSError):
            (folder / "exports").rmdir()

    def _summary(self, language: Language) -> Iterator[str]:
        corpora, built = plan.corpora(language), self._outputs(language, self._workflow.dag.jobs)
        folder = Path(corpora.folder)
        yield from _omissions(language)
        pairs = map("-".join, corpora.pairs)
        yield from language_summary(folder, corpora.sources, pairs, corpora.entry.test_sets)
        if folder / "scores.tsv" in built:
            yield from score_summary(folder)
        for name, model in trained_models(folder).items():
            shelf = Shelf(Path(corpora.store), name)
            if model.folder in built:
                state = (
                    "as it was stored" if str(shelf.folder / model.id) in self._stored else "newly trained"
                )
                others = len(shelf.versions()) - 1
                more = f"; `parlata models` lists {others} more" if others else ""
                yield f"model {name}: version {model.id}, {'restored' if shelf.restored() else state}{more}"
        reports = [folder / name for name in ("report.html", _CORPUS_REPORT) if folder / name in built]
        yield from (f"report: {path}" for path in reports[:1])
        handouts = {
            "review/sheets": f"sheets to send: {corpora.store}/review/outgoing",
            "rating/sheets": f"sheets to send: {corpora.store}/rating/outgoing",
            "sources/*/proofs": f"proof sheets: {folder}/sources/*/proofs",
            "release": f"release: {folder}/release",
            "exports": f"exported models: {folder}/exports",
        }
        for place, line in handouts.items():
            if any(x.match(f"{language.lang}/{place}") for path in built for x in (path, *path.parents)):
                yield line

    def _outputs(self, language: Language, jobs: Any) -> set[Path]:
        paths = (Path(path) for job in jobs if _language_of(job) == language for path in job.output)
        return {path for path in paths if path.is_relative_to(plan.corpora(language).folder)}

    def _folders_to_write(self) -> set[Path]:
        files = (path for job in self._workflow.dag.needrun_jobs() for path in (*job.output, *job.log))
        return {Path(".snakemake"), *(Path(path).parent for path in files)}

    def _languages(self) -> list[Language]:
        """Those that this run is about."""
        return sorted({language for job in self._workflow.dag.jobs if (language := _language_of(job))})


def _language_of(job: Any) -> Language | None:
    names = job.wildcards_dict or {}
    return Language(names["results"], names["lang"]) if {"results", "lang"} <= names.keys() else None


def _begin_stand_in(folder: Path) -> None:
    """Until the whole report is made, a link to the corpus's stands in its place.

    It is made before the corpus's summary, so Snakemake finds it out of date when the report is asked for.
    It lies aside for as long as it points to nothing, which Snakemake would refuse.
    """
    if (folder / "report.html").is_symlink():
        (folder / "report.html").unlink()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _STAND_IN).symlink_to(_CORPUS_REPORT)


def _end_stand_in(folder: Path) -> None:
    if (folder / _STAND_IN).exists() and not (folder / "report.html").exists():
        (folder / _STAND_IN).rename(folder / "report.html")
    remove(folder / _STAND_IN)


def _omissions(language: Language) -> list[str]:
    return [*plan.corpora(language).omissions(), *systems.omissions(plan.models(language))]


def _say(line: str) -> None:
    print(line, file=sys.stderr)
