"""What a job asks a cluster for."""

from collections.abc import Callable
from typing import Any

from parlata.wiring.plan import Wildcards

Amount = float | Callable[[Wildcards], float]


def needs(
    *,
    megabytes: Amount,
    minutes: Amount,
    megabytes_per_input_mb: float = 0,
    minutes_per_input_mb: float = 0,
    gpu: bool = False,
    resumes: Callable[[Wildcards], str] | None = None,
) -> dict[str, Any]:
    """A rule's `resources`. `resumes` gives the folder in which the job saves its progress."""
    return {
        "mem_mb": lambda wildcards: int(megabytes(wildcards) if callable(megabytes) else megabytes),
        "runtime": lambda wildcards: int(minutes(wildcards) if callable(minutes) else minutes),
    }
