"""What the named targets build."""

from collections.abc import Iterator

from parlata.config.project import Config
from parlata.config.source import Input
from parlata.config.wikipedia import WikipediaSource
from parlata.wiring import systems, wikipedia
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, Plan, available


def corpora(plan: Plan, config: Config, lang: str) -> list[str]:
    found = Corpora(plan, config.results, lang)
    return found.everything() if found.sources else []


def everything(plan: Plan, config: Config, lang: str) -> list[str]:
    found = Corpora(plan, config.results, lang)
    return corpora(plan, config, lang) + ([found.path(f"{LANG}/scores.tsv")] if found.test_sets() else [])


def downloads(plan: Plan, config: Config, lang: str) -> list[str]:
    entry = config.languages[lang]
    sources = available(entry.sources).values()
    inputs: list[Input] = [*sources, *available(entry.test_sets).values()]
    paths = [plan.local(file) for given in inputs for _, file in given.files() if file.url]
    for source in sources:
        if isinstance(source, WikipediaSource):
            paths += wikipedia.downloads(plan, lang, source)
    paths += systems.downloads(plan, config, lang)
    return paths + ([plan.encoder_folder(config)] if any(source.needs_encoder for source in sources) else [])


def omissions(plan: Plan, results: str, lang: str) -> Iterator[str]:
    """What the config asks for and this run cannot do."""
    found = Corpora(plan, results, lang)
    for kind, inputs in (("source", found.entry.sources), ("test set", found.entry.test_sets)):
        for name, given in inputs.items():
            for _, absence in list(given.absences())[:1]:
                yield f"The optional {kind} '{name}' is left out: {absence}"
    if not found.sources:
        yield "None of its sources is on this machine, so there is no corpus to build."
    yield from systems.omissions(plan, results, lang)
