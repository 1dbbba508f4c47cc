"""For rules/fetch.smk."""

from parlata.config.base import File
from parlata.wiring.plan import Wildcards, plan


def file(w: Wildcards) -> File:
    """The file to download or unpack into the folder `w.key`."""
    for _, entry in plan.entries():
        inputs = (*entry.sources.values(), *entry.test_sets.values())
        for given in filter(None, (*inputs, entry.diagnostics, entry.evaluation, entry.lexicon)):
            for candidate in (one for _, named in given.files() for one in (named, named.archive)):
                if (candidate.url or candidate.member) and candidate.key == w.key:
                    return candidate
    raise KeyError(f"No file in the config is stored under {w.key}")


def archive(w: Wildcards) -> str:
    return plan.local(file(w).archive)
