"""The table of scores."""

from collections.abc import Iterator
from pathlib import Path

from parlata.config.load import BASELINE
from parlata.errors import ParlataError
from parlata.evaluate.metrics import Scorer
from parlata.files import read_lines, short_digest
from parlata.tables import Languages, read_table, read_versions, write_table

COLUMNS = (
    "model",
    "test_set",
    "direction",
    "space",
    "references",
    "subset",
    "metric",
    "score",
    "low",
    "high",
    "signature",
)


def score_test_set(
    name: str, table: Path, direction: Languages, models: list[str], translations: list[Path], scores: Path
) -> None:
    """Score the models in one direction, beside the baseline that copies the source."""
    sources = [versions[0] for versions in read_versions(table, direction[0])]
    references = read_versions(table, direction[1])
    systems = {BASELINE: sources}
    for model, path in zip(models, translations, strict=True):
        systems[model] = list(read_lines(path))
        if len(systems[model]) != len(sources):
            raise ParlataError(
                f"{path} has {len(systems[model])} lines, but {table} has {len(sources)} pairs."
            )

    scorer = Scorer(references)
    test_hash = short_digest(*sources, *map("\t".join, references))

    def rows() -> Iterator[list[str]]:
        for model, hypotheses in systems.items():
            for metric, *figures, signature in scorer.score(hypotheses):
                labels = [model, name, "-".join(direction), "raw", "all", "all", metric]
                yield [*labels, *(f"{figure:.2f}" for figure in figures), f"{signature}|test:{test_hash}"]

    write_table(scores, COLUMNS, rows())


def join_scores(parts: list[Path], scores: Path) -> None:
    write_table(scores, COLUMNS, (list(row.values()) for part in parts for row in read_table(part)))
