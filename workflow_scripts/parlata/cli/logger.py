"""A logger plugin for Snakemake that turns its events into progress and plain failures."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple

from snakemake import exceptions
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from parlata.cli.screen import screen
from parlata.cli.usage import no_such_target
from parlata.report.closing import DETAIL, Line
from parlata.runtime.logs import last_words, logged_error
from parlata.runtime.progress import NO_JOB, is_watched, latest_bar, told_by_jobs

# In a file, progress gets a line after each of these times, so that days of work take a dozen.
_MINUTES_TO_A_LINE = (0.25, 1, 3, 10, 30, *(60 * hours for hours in (1, 2, 4, 8, 16, 32, 64)))
_SECONDS_TO_TELL_A_FAILURE = 5  # A run that ends sooner tells it only in its closing lines.
_MOST_CAUSES, _MOST_LINES_OF_A_CAUSE = 4, 8
_LABELS = {"source": "source", "test_set": "test set", "model": "model", "stage": "stage", "base": "model"}
_UNNAMED = ("results", "key", "date")
_STOPPING = ("Terminating processes on user request", "Will exit after finishing", "Cancelling snakemake")
# Snakemake only warns of a rule that refuses a file. It tries the next, whose missing input explains less.
_REFUSED = "InputFunctionException"
_SLOW_STEPS = ("Creating conda environment", "Downloading and installing", "Pulling")


class Job(NamedTuple):
    rule: str
    subject: str
    log: str

    def __str__(self) -> str:
        return f"{self.subject} ({self.rule})" if self.subject else self.rule


class Failure(NamedTuple):
    job: Job
    cause: str  # Empty if the job logged none.
    reported: str  # By Snakemake or the cluster.
    logs: list[str]
    time: float


class LogHandler(LogHandlerBase):
    """Snakemake calls it in a thread of its own, and writes its full log beside it."""

    writes_to_stream, writes_to_file, needs_rulegraph = True, False, False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self._started = time.monotonic()
        self._done = self._total = 0
        self._running: dict[int, Job] = {}
        self._failures: dict[int, Failure] = {}
        self._errors: list[str] = []
        self._refusal = ""
        self._step, self._is_stopped = "Planning", False
        self._line_times = [60 * minutes for minutes in _MINUTES_TO_A_LINE]
        self._ended = Event()
        self._clock = Thread(target=self._watch, daemon=True)
        self._clock.start()

    def emit(self, record: logging.LogRecord) -> None:
        fields, text = vars(record), record.getMessage().strip()
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                self._total, self._step = fields["stats"]["total"], ""
            case LogEvent.PROGRESS:
                self._done, self._total = fields["done"], fields["total"]
            case LogEvent.JOB_INFO:
                job = Job(fields["rule_name"], _subject(fields["wildcards"]), "".join(fields["log"][:1]))
                self._running[fields["jobid"]], self._step = job, ""
                self._failures.pop(fields["jobid"], None)  # It is tried again.
            case LogEvent.JOB_FINISHED:
                self._running.pop(fields["job_id"], None)
            case LogEvent.GROUP_ERROR:
                for info in fields["job_error_info"]:
                    self._fail(info | {"log": [*info["log"], *fields["aux_logs"]]})
            case LogEvent.JOB_ERROR:
                self._fail(fields)
            case LogEvent.ERROR if self._refusal and fields["exception"] == "MissingInputException":
                self._errors.append(self._refusal)
            case LogEvent.ERROR:
                self._errors.append(_plain(text, fields["exception"]))
            case None if text.startswith(_REFUSED):
                self._refusal = _plain(text, _REFUSED)
            case None if text.startswith(_STOPPING):
                self._is_stopped, self._step = True, "Stopping"
            case None if text.startswith(_SLOW_STEPS):
                self._step = text.splitlines()[0]
            case None if record.levelno >= logging.ERROR:
                self._errors.append(text)
            case None if record.levelno >= logging.WARNING:
                screen.tell(" ".join(text.split()))

    def close(self) -> None:
        if not self._ended.is_set():
            self._ended.set()
            self._clock.join()
            self._pass_on()
            screen.close_with(self._closing_lines())
        super().close()

    def _fail(self, fields: Mapping[str, Any]) -> None:
        """A local job's exception comes just before, and a cluster's word on the job comes with it."""
        if job := self._running.pop(fields["jobid"], None):
            reported = fields["rule_msg"] or (self._errors.pop() if self._errors else "")
            cause = logged_error(Path(job.log))
            self._failures[fields["jobid"]] = Failure(job, cause, reported, fields["log"], time.monotonic())

    def _watch(self) -> None:
        while not self._ended.wait(1):
            self.acquire()  # The lock that `emit` is called under.
            try:
                self._pass_on()
                self._show_progress()
            finally:
                self.release()

    def _pass_on(self) -> None:
        for line in told_by_jobs() if is_watched() else ():
            screen.tell(line)

    def _show_progress(self) -> None:
        now = time.monotonic()
        for first, *_ in self._by_cause():
            if now - first.time > _SECONDS_TO_TELL_A_FAILURE and not self._is_stopped:
                screen.tell(f"Failed, while other work goes on: {first.job}: {_cause(first).splitlines()[0]}")
        if self.common_settings.quiet or not is_watched():
            return
        if screen.is_live:
            screen.status(self._status(now))
        elif self._line_times and now - self._started >= self._line_times[0]:
            self._line_times = [later for later in self._line_times if later > now - self._started]
            screen.write(self._status(now))

    def _status(self, now: float) -> str:
        """Of the jobs under way, it names the oldest that shows its progress."""
        parts = [str(timedelta(seconds=round(now - self._started)))]
        if self._total:
            failed = f", {len(self._failures)} failed" * bool(self._failures)
            parts.append(f"{self._done}/{self._total} jobs{failed}")
        if jobs := list(self._running.values()):
            bars = (f"{job.subject}: {bar}" for job in jobs if (bar := latest_bar(job.log)))
            parts.append(next(bars, str(jobs[0])) + f" (+{len(jobs) - 1})" * (len(jobs) > 1))
        return "  ".join(filter(None, [*parts, latest_bar(NO_JOB) or self._step]))

    def _by_cause(self) -> list[list[Failure]]:
        """The jobs of a cluster's group fail together, so those with no cause of their own are left out."""
        explained = {failure.logs[-1] for failure in self._failures.values() if failure.cause}
        alike = defaultdict(list)
        for failure in self._failures.values():
            if failure.cause or not explained.intersection(failure.logs[1:]):
                alike[failure.cause or failure.reported].append(failure)
        return list(alike.values())

    def _closing_lines(self) -> Iterator[Line]:
        causes = [alike for alike in self._by_cause() if alike[0].cause or not self._is_stopped]
        for number, alike in enumerate(causes):
            yield Line(number if number < _MOST_CAUSES else DETAIL, _explained(*alike))
        if causes or self._is_stopped:
            ending = "Stopped." if self._is_stopped else f"{sum(map(len, causes))} failed."
            done = f"{self._done} of {self._total} jobs are done, and the next run goes on from there."
            yield Line(0, f"\n{ending} {done}")
        else:
            yield from (Line(0, f"Error: {error}") for error in dict.fromkeys(self._errors))


def _explained(first: Failure, *others: Failure) -> str:
    more = f", and {len(others)} more alike" * bool(others)
    lines = _cause(first).splitlines()[:_MOST_LINES_OF_A_CAUSE]
    logs = ", ".join(str(screen.path(Path(log))) for log in first.logs if Path(log).exists())
    return "\n  ".join([f"\nError in {first.job}{more}:", *lines, *[f"Log: {logs}"] * bool(logs)])


def _subject(wildcards: Mapping[str, str]) -> str:
    """As in `scn, source journal, issue30.pdf`."""
    named = (
        (key, value.removeprefix("doc.").strip("."))
        for key, value in wildcards.items()
        if value and key not in _UNNAMED
    )
    return ", ".join(f"{_LABELS.get(key, '')} {value}".strip() for key, value in named)


def _cause(failure: Failure) -> str:
    """A job that logged no error was killed, crashed, or never started."""
    if failure.cause:
        return failure.cause
    if re.search(r"SIGKILL|exit status 137|OUT_OF_MEMORY", failure.reported):
        return "The job was killed, most likely for lack of memory."
    ending = re.search(r"(died with|returned non-zero exit status) .*", failure.reported)
    reported = f"The job {ending[0]}" if ending else failure.reported.partition("For further error")[0]
    last = next(filter(None, (last_words(Path(log)) for log in failure.logs)), "")
    return "\n".join([reported.strip() or "The job failed.", *[f"It last printed: {last}"] * bool(last)])


def _plain(text: str, exception: str) -> str:
    """One of Snakemake's own errors, without its traceback and its place in the rules."""
    if exception == "MissingRuleException" and (name := re.search(r"No rule to produce (.*) \(if you", text)):
        return no_such_target(name[1])
    if text.startswith("Traceback"):
        text = text.rpartition(f"{exception}: ")[2]
    text = re.sub(rf"\A{exception}\b.*\n(Error:\n\s*)?(ValueError: |ParlataError: )?", "", text)
    cause = re.split(r"\n(Wildcards:|Traceback:|  File )", text)[0].removeprefix("Error: ")
    cause = re.sub(r"^KeyError: ('.*')", r"Nothing in the config is named \1.", cause)
    is_explained = exception in ("ParlataError", "ValueError") or hasattr(exceptions, exception)
    return cause if is_explained else f"Unexpected failure: {exception}: {cause}. --full shows the traceback."
