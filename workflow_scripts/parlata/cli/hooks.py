"""What happens around a whole run: locking, clearing what is stale, and saying how it went."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from parlata.cli import dry_run
from parlata.cli.retraining import announcements
from parlata.cli.safekeeping import keep_models, locked
from parlata.cli.screen import screen
from parlata.config.project import Config
from parlata.errors import ParlataError
from parlata.io.files import ASIDE, remove
from parlata.models.store.versions import Shelf, trained_models
from parlata.planning import systems
from parlata.report.closing import Line, failures, handouts, language_summary, ranked
from parlata.runtime import fingerprints, orphans
from parlata.runtime.disk import check_writable, plain_errors
from parlata.runtime.progress import tell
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
            screen.open_with(ranked(1, (f"{language.lang}: {line}" for line in _omissions(language))))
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
            screen.log = next(map(Path, workflow.logger_manager.get_logfile()), None)
            screen.at_end(partial(self._end_without_jobs, Path.cwd()))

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
        screen.open_with(ranked(1, self._announcements()))
        screen.open(f"Jobs to run: {len(self._workflow.dag)}. -n shows the plan, and --full each job.")

    def succeed(self) -> None:
        for language in self._languages():
            _end_stand_in(Path(plan.corpora(language).folder))
            self._keep_models(language)
        screen.close_with(self._summaries())

    def fail(self) -> None:
        for language in self._languages():
            _end_stand_in(Path(plan.corpora(language).folder))
        if not screen.is_brief:  # Or else the logger says which jobs failed, and why.
            logs = [Path(log) for job in self._workflow.dag.jobs for log in job.log]
            screen.close_with(Line(0, f"\nError: {failure}") for failure in failures(logs, self._started))
        for language in self._languages():
            self._keep_models(language)
        try:  # A full disk may have kept a job from writing its log, or from starting.
            check_writable(self._folders_to_write())
        except ParlataError as error:
            screen.close_with([Line(0, f"\nError: {error}")])

    def _end_without_jobs(self, folder: Path) -> list[Line]:
        """Snakemake calls no hook in a dry run, nor when there is nothing to do."""
        workflow = self._workflow
        with chdir(folder), suppress(ParlataError):  # The real run says what is damaged.
            if workflow.dag and workflow.dryrun:  # A DAG with nothing to do is false.
                lines = dry_run.describe(workflow) if screen.is_brief else ranked(0, self._announcements())
                return list(lines)
            if screen.is_brief and not workflow.dag:
                summaries = () if workflow.dryrun else self._summaries()
                return [Line(0, "Nothing to do: all that can be built is up to date."), *summaries]
        return []

    def _announcements(self) -> Iterator[str]:
        for language in self._languages():
            coming = self._outputs(language, self._workflow.dag.needrun_jobs(exclude_finished=False))
            yield from (f"{language.lang}: {line}" for line in announcements(plan.models(language), coming))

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
                    tell(f"{language.lang}: {path} was out of date and is removed. `{again}` makes it anew.")
        with suppress(OSError):
            (folder / "exports").rmdir()

    def _summaries(self) -> Iterator[Line]:
        for language in self._languages():
            yield Line(0, f"\n{language.lang}: results are in {plan.corpora(language).folder}")
            yield from (Line(rank, f"  {text}") for rank, text in self._summary(language))
        if any(language.results == plan.demo.results for language in self._languages()):
            yield Line(
                0,
                f"\nThe demo's results are in {Path(plan.demo.results).resolve()}.\n"
                "A sample this small gives toy scores: they only show that the workflow runs.",
            )

    def _summary(self, language: Language) -> Iterator[Line]:
        corpora, built = plan.corpora(language), self._outputs(language, self._workflow.dag.jobs)
        folder = Path(corpora.folder)
        yield from language_summary(corpora, _omissions(language), built)
        for number, (name, model) in enumerate(trained_models(folder).items()):
            shelf = Shelf(Path(corpora.store), name)
            if model.folder in built:
                is_new = len(self._workflow.dag) and str(shelf.folder / model.id) not in self._stored
                state = "newly trained" if is_new else "as it was stored"
                others = len(shelf.versions()) - 1
                more = f"; `parlata models` lists {others} more" if others else ""
                said = f"model {name}: version {model.id}, {'restored' if shelf.restored() else state}{more}"
                yield Line(4 + number, said)
        yield from (Line(0, line) for line in handouts(corpora, built))

    def _outputs(self, language: Language, jobs: Any) -> set[Path]:
        paths = (Path(path) for job in jobs if dry_run.language_of(job) == language for path in job.output)
        return {path for path in paths if path.is_relative_to(plan.corpora(language).folder)}

    def _folders_to_write(self) -> set[Path]:
        files = (path for job in self._workflow.dag.needrun_jobs() for path in (*job.output, *job.log))
        return {Path(".snakemake"), *(Path(path).parent for path in files)}

    def _languages(self) -> list[Language]:
        """Those that this run is about."""
        return sorted({language for job in self._workflow.dag.jobs if (language := dry_run.language_of(job))})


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
