"""What is scored, and how."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from parlata.config.base import LANGUAGE, File, Name, Settings

_FLORES_PIECES = "https://tinyurl.com/flores200sacrebleuspm"  # Where FLORES-200 and sacreBLEU point.


class ForTestSet(Settings):
    """A file with a line or a row for each sentence of a test set."""

    test_set: Name
    """One of the language's `test_sets`, or `test` for the set drawn from a corpus."""
    direction: str = Field(pattern=rf"^{LANGUAGE}-{LANGUAGE}$")
    """The source and the target language, as in `ita-pms`."""
    path: File
    """The file. A table that holds the source sentences may be in any order."""


class Output(ForTestSet):
    """A system's translations of one test set in one direction."""

    column: str | None = None
    """The heading of their column in a TSV, CSV or XLSX table. Without it, `path` is a text file."""


class OutsideSystem(Settings):
    """A system that was run elsewhere."""

    outputs: list[Output] = Field(min_length=1)
    """Its translations."""
    writes: Literal["raw", "std", "full", "tokenized"] = "raw"
    """The spelling of its output, which decides the spaces that it is scored in."""
    trained_on: list[File] = Field(default_factory=list)
    """Its training text, as text files, JSONL or tables. The test lines not in it are also scored apart."""


class OutsideMetric(Settings):
    """Sentence-level scores that were computed elsewhere."""

    scores: list[ForTestSet] = Field(min_length=1)
    """Tables with a column of numbers for each system, headed by its name. `copy` may be one."""
    lower_is_better: bool = False
    """Whether it counts errors."""


class Comet(Settings):
    """COMET: a model's name, `true`, or a block with these keys."""

    model: str = "Unbabel/wmt22-comet-da"
    """A COMET model, by its Hugging Face name or its folder."""
    python: str = "python"
    """The Python of an environment made from `envs/comet.yaml`. Not needed with `--sdm conda`."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        return {} if given is True else {"model": given} if isinstance(given, str) else given


class Evaluation(Settings):
    """What is scored beside the models, and how."""

    systems: dict[Name, OutsideSystem] = Field(default_factory=dict)
    """Other systems by name, compared with the models alike."""
    metrics: dict[Name, OutsideMetric] = Field(default_factory=dict)
    """Other metrics by name, given intervals and paired tests alike."""
    comet: Comet | None = None
    """Score with COMET too, in its own environment."""
    spbleu: File | None = None
    """Score with spBLEU too: `true` for the SentencePiece model of FLORES-200, or another model's file."""
    lowercase: bool = False
    """BLEU, spBLEU, chrF and chrF++ ignore case. TER always does."""
    normalize_ter: bool = False
    """TER normalises its text and ignores punctuation: sacreBLEU's `normalized` and `no_punct`."""

    @classmethod
    def spelled_out(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        off = {key: None for key in ("comet", "spbleu") if given.get(key) is False}
        return given | off | ({"spbleu": _FLORES_PIECES} if given.get("spbleu") is True else {})

    def files(self) -> Iterator[tuple[str, File]]:
        if self.spbleu:
            yield "spbleu", self.spbleu
        for name, system in self.systems.items():
            yield from ((f"systems.{name}.outputs", output.path) for output in system.outputs)
            yield from ((f"systems.{name}.trained_on", file) for file in system.trained_on)
        for name, metric in self.metrics.items():
            yield from ((f"metrics.{name}.scores", scores.path) for scores in metric.scores)
