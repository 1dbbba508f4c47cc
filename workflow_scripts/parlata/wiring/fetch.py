"""For rules/fetch.smk."""

from parlata.config.base import File
from parlata.planning.downloads import fetched_early, needs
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


# Snakemake reruns nothing for a param that is derived from the output, as these two are.


def early(w: Wildcards, output: list[str]) -> str:
    return str(fetched_early(output[0]))


def advice(w: Wildcards, output: list[str]) -> str:
    """What the user is told if the download fails."""
    users = {
        f"languages.{lang}.{need.key}": need
        for lang, entry in plan.entries()
        for need in needs(entry, lang, plan.downloads)
        if output[0] in need.downloads
    }
    required = {key: need for key, need in users.items() if not need.optional}
    said = f"It is needed by {', '.join(required or users)}."
    can_go = required and all(need.key not in ("evaluation", "diagnostics") for need in required.values())
    return f"{said} To go on without, set 'optional: true' there." if can_go else said
