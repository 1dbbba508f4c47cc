"""What each named target builds for a language."""

from parlata.config.wikipedia import WikipediaSource
from parlata.planning import dumps
from parlata.planning.rating import rated_tasks
from parlata.runtime.progress import tell
from parlata.wiring import corpus, encoder, evaluate, models, people, proofs
from parlata.wiring.plan import Language, plan


def _paths(w: Language, *names: str) -> list[str]:
    return [f"{w.results}/{w.lang}/{name}" for name in names]


def corpora(w: Language) -> list[str]:
    found = plan.corpora(w)
    tables = [
        path for name in (None, *found.entry.training_sets) for path in found.training_tables(name).values()
    ]
    return [*tables, *_paths(w, "corpus/mono.tsv", "corpus/report.html")] if found.sources else []


def everything(w: Language) -> list[str]:
    built = corpora(w) + (_paths(w, "scores.tsv", "tables") if plan.corpora(w).tasks else [])
    return [*built, *people.rating_results(w), *_paths(w, "report.html")] if built else []


def usual_results(w: Language) -> list[str]:
    """Those that a mistyped path is likely to mean."""
    tables = (f"sources/{name}/{x}.tsv" for name in corpus.paired_sources(w) for x in ("aligned", "pairs"))
    folders = (f"models/{name}" for name in plan.models(w).listed)
    held_out = plan.corpora(w).held_out().values()
    return [*everything(w), *_paths(w, *tables, *folders), *held_out, *release(w), *exports(w)]


def proof_sheets(w: Language) -> list[str]:
    return _paths(
        w, *(f"sources/{x}/proofs/{name}.pdf" for x, own in proofs.documents(w).items() for name in own)
    )


def release(w: Language) -> list[str]:
    return _paths(w, "release") if corpus.sources(w) else []


def exports(w: Language) -> list[str]:
    return _paths(w, *(f"exports/{name}" for name in plan.models(w).listed))


def review(w: Language) -> list[str]:
    suggested = ["_suggestions"] if people.suggestion_files(w) else []
    return _sheets(w, "review", corpus.paired_sources(w) + suggested, "no source has pairs")


def rating(w: Language) -> list[str]:
    names = [task.name for task in rated_tasks(plan.models(w))]
    return _sheets(w, "rating", names, "no system translates into the language") + people.rating_results(w)


def _sheets(w: Language, kind: str, names: list[str], lack: str) -> list[str]:
    if not names:
        tell(f"{w.lang}: There are no {kind} sheets to make: {lack}.")
    return _paths(w, *(f"{kind}/sheets/{name}.tsv" for name in names))


def downloads(w: Language) -> list[str]:
    entry, sources = plan.entry(w), plan.corpora(w).sources.values()
    test_sets = plan.corpora(w).given_test_sets.values()
    inputs = filter(None, (*sources, *test_sets, entry.diagnostics, entry.evaluation))
    paths = [plan.local(file) for given in inputs for _, file in given.files() if file.url]
    for wiki in (source for source in sources if isinstance(source, WikipediaSource)):
        paths += (dump.folder(plan.downloads) for dump in dumps.to_download(wiki, w.lang).values())
    for name in plan.models(w).needed:
        needed = (file(w, name) for file in (models.located, models.word_list, models.lemma_table))
        paths += (path for path in needed if isinstance(path, str))
    embeds = entry.diagnostics or any(source.needs_encoder for source in sources)
    return [*dict.fromkeys(paths), *evaluate.comet_folder(w), *([encoder.folder(w)] if embeds else [])]
