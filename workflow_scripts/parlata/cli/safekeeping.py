"""What a run and the `models` command both do before they touch the results."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from parlata.errors import ParlataError
from parlata.models.store.upgrade import adopt_stages
from parlata.models.store.versions import Shelf, trained_models


class Busy(ParlataError):
    pass


@contextmanager
def locked(results: Path) -> Iterator[None]:
    """The lock ends with its process. Snakemake's own would outlive a killed run."""
    lock = FileLock(results / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Busy(
            f"Another run is writing to {results}. Wait for it, or choose another 'results' folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def keep_models(results: Path, store: Path) -> None:
    """Put a language's trained models into its store, before a job can replace them."""
    for name, model in trained_models(results).items():
        Shelf(store, name).keep(model.folder, results / "scores.tsv")
    adopt_stages(results / "training", store)
