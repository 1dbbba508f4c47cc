"""What the named targets build."""

from parlata.config.project import Config
from parlata.config.wikipedia import WikipediaSource
from parlata.wiring import people, systems, wikipedia
from parlata.wiring.corpora import Corpora
from parlata.wiring.plan import LANG, Plan, available
from parlata.wiring.report import CORPUS_REPORT, REPORT, TABLES
from parlata.wiring.scoring import comet_folder


def corpora(plan: Plan, config: Config, lang: str) -> list[str]:
    found = Corpora(plan, config.results, lang)
    return [*found.everything(), found.path(CORPUS_REPORT)] if found.sources else []


def everything(plan: Plan, config: Config, lang: str) -> list[str]:
    found = Corpora(plan, config.results, lang)
    scored = [found.path(f"{LANG}/scores.tsv"), found.path(TABLES)] if found.test_sets() else []
    built = [*corpora(plan, config, lang), *scored]
    return [*built, *people.results(plan, config.results, lang), found.path(REPORT)] if built else []


def downloads(plan: Plan, config: Config, lang: str) -> list[str]:
    entry = config.languages[lang]
    sources = available(entry.sources).values()
    inputs = filter(
        None, (*sources, *available(entry.test_sets).values(), entry.diagnostics, entry.evaluation)
    )
    paths = [plan.local(file) for given in inputs for _, file in given.files() if file.url]
    if entry.evaluation.comet:
        paths.append(comet_folder(plan, entry.evaluation.comet))
    for source in sources:
        if isinstance(source, WikipediaSource):
            paths += wikipedia.downloads(plan, lang, source)
    paths += systems.downloads(plan, config, lang)
    embeds = entry.diagnostics or any(source.needs_encoder for source in sources)
    return paths + ([plan.encoder_folder(config)] if embeds else [])
