"""What happens around a whole run: locking, and saying how it went."""

import os
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from filelock import FileLock, Timeout

from parlata.config.project import Config
from parlata.io.files import ASIDE, remove
from parlata.report.closing import failures, language_summary, score_summary
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, Plan, Wildcards
from parlata.wiring.report import CORPUS_REPORT, REPORT, omissions

Target = Callable[[Plan, Config, str], list[str]]


class Run:
    def __init__(self, workflow: Any, plan: Plan) -> None:
        self._workflow, self._plan = workflow, plan
        self._locks: list[FileLock] = []
        self._started = time.time()

    def target(self, files: Target, config: Config, *languages: str) -> Callable[[Wildcards], list[str]]:
        """A named target's input function. It says what will be left out, in a dry run too."""

        @cache
        def announced() -> list[str]:
            chosen = list(languages or config.languages)
            for lang in chosen:
                for omission in omissions(self._plan, config.results, lang):
                    print(f"{lang}: {omission}", file=sys.stderr)
            return [path for lang in chosen for path in files(self._plan, config, lang)]

        return lambda wildcards: announced()

    def lock(self) -> None:
        """Claim the results and clear what a killed run left. Snakemake's lock would outlive a kill."""
        for results in sorted({results for results, _ in self._languages()}):
            self._locks.append(FileLock(Path(results, ".lock")))
            try:
                self._locks[-1].acquire(timeout=0)
            except Timeout:
                sys.exit(
                    f"Another run is writing to {results}. Wait for it, or choose another 'results' folder."
                )
        # By language, because another run's results may lie inside these, as the demo's do.
        for results, lang in self._languages():
            for leftover in list(Path(results, lang).rglob(f"{ASIDE}*")):
                remove(leftover)

    def report_success(self) -> None:
        self._link_corpus_reports()
        built = {str(path) for job in self._workflow.dag.jobs for path in job.output}
        lines = []
        for results, lang in self._languages():
            folder = Path(LANG.format(results=results, lang=lang))
            corpora = Corpora(self._plan, results, lang)
            reports = [path for path in map(corpora.path, (REPORT, CORPUS_REPORT)) if path in built]
            summary = [
                *omissions(self._plan, results, lang),
                *language_summary(
                    folder, corpora.sources, map("-".join, corpora.pairs), corpora.entry.test_sets
                ),
                *(score_summary(folder) if str(folder / "scores.tsv") in built else ()),
                *(f"report: {path}" for path in reports[:1]),
                *self._handouts(results, lang),
            ]
            lines += [f"\n{lang}: results are in {folder}", *(f"  {line}" for line in summary)]
        if any(results == self._plan.demo.results for results, _ in self._languages()):
            lines.append(
                f"\nThe demo's results are in {Path(self._plan.demo.results).resolve()}. "
                "A sample this small gives toy scores: they show that the workflow runs, and nothing else."
            )
        print(*lines, sep="\n", file=sys.stderr)

    def _handouts(self, results: str, lang: str) -> list[str]:
        """Where this run's files for other people are."""
        names = SimpleNamespace(results=results, lang=lang)
        folder, store = LANG.format(**vars(names)), self._plan.store(names)
        places = {
            "export_review": f"sheets to send: {store}/review/outgoing",
            "export_rating": f"sheets to send: {store}/rating/outgoing",
            "write_release": f"release: {folder}/release",
            "export_model": f"exported models: {folder}/exports",
        }
        own = (job for job in self._workflow.dag.jobs if (job.wildcards_dict or {}).get("lang") == lang)
        rules = {job.rule.name for job in own}
        return [place for rule, place in places.items() if rule in rules]

    def report_failure(self) -> None:
        self._link_corpus_reports()
        logs = [Path(log) for job in self._workflow.dag.jobs for log in job.log]
        for failure in failures(logs, self._started):
            print(f"\nError: {failure}", file=sys.stderr)

    def _link_corpus_reports(self) -> None:
        """Until a language's whole report is made, its corpus's stands in its place."""
        for results, lang in self._languages():
            whole, part = (Path(path.format(results=results, lang=lang)) for path in (REPORT, CORPUS_REPORT))
            if part.exists() and not os.path.lexists(whole):
                whole.symlink_to(part.relative_to(whole.parent))
                os.utime(whole, (1, 1), follow_symlinks=False)  # So that Snakemake sees it as out of date.

    def _languages(self) -> list[tuple[str, str]]:
        """The results folders and languages that this run is about."""
        wildcards = (job.wildcards_dict or {} for job in self._workflow.dag.jobs)
        return sorted(
            {(names["results"], names["lang"]) for names in wildcards if {"results", "lang"} <= names.keys()}
        )
