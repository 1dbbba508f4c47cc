"""For rules/sources.smk."""

from itertools import chain

from parlata.config.source import files_in
from parlata.config.texts import AlignedText
from parlata.planning.shards import Documents, document_shards, left_out_files, may_be_scanned
from parlata.wiring.packs import splitting_packs
from parlata.wiring.plan import Wildcards, plan


def parts(w: Wildcards) -> list[str]:
    """The names under which the rules of the source's type leave its links, text and notes in parts/."""
    source = plan.source(w)
    if source.type in ("journal", "documents"):
        return list(document_shards(source))
    if source.type == "parallel":
        return ["rescored" if source.rescore else "table"]
    return [{"wikipedia": "articles", "dictionary": "entries", "monolingual": "text"}[source.type]]


def paired_parts(w: Wildcards) -> list[str]:
    return parts(w) if plan.source(w).partner else []


def table(w: Wildcards) -> AlignedText:
    """The job's parallel source or test set."""
    return plan.test_set(w) if w.get("test_set") else plan.source(w)


def table_files(w: Wildcards) -> list[str]:
    return [plan.local(file) for given in table(w).path for file in files_in(given)]


def partner_files(w: Wildcards) -> list[str]:
    return [plan.local(file) for file in table(w).partner_path]


def text_files(w: Wildcards) -> list[str]:
    return [plan.local(file) for file in files_in(plan.source(w).path)]


def shard(w: Wildcards) -> Documents:
    return document_shards(plan.source(w))[w.shard]


def document_files(w: Wildcards) -> list[str]:
    return [plan.local(file) for sides in shard(w).values() for file in sides if file]


def documents(w: Wildcards) -> dict[str, list[int | None]]:
    """For each document and side, the place of its file in `document_files`."""
    places = iter(range(len(document_files(w))))
    return {name: [next(places) if file else None for file in sides] for name, sides in shard(w).items()}


def left_out(w: Wildcards) -> list[str]:
    return left_out_files(plan.source(w)) if plan.source(w).type in ("journal", "documents") else []


def _may_need_ocr(w: Wildcards) -> bool:
    files = filter(None, chain(*shard(w).values())) if w.get("shard") else files_in(plan.source(w).path)
    return may_be_scanned(files)


def ocr_threads(w: Wildcards) -> int:
    """Many documents fill the cores by themselves."""
    jobs = len(document_shards(plan.source(w))) if w.get("shard") else 1
    return max(1, 8 // jobs) if _may_need_ocr(w) else 1


def known_words(w: Wildcards) -> list[str]:
    """The entry's own tables as they were read, for mending OCR. No review changes these."""
    names = {"parallel": "table", "dictionary": "entries"}
    sources = plan.corpora(w).sources.items() if _may_need_ocr(w) else ()
    folder = f"{w.results}/{w.lang}/sources"
    return [f"{folder}/{name}/parts/{names[x.type]}.links.tsv" for name, x in sources if x.type in names]


def layouts(w: Wildcards) -> list[str]:
    """The layout files of a journal's or documents' shards."""
    folder = f"{w.results}/{w.lang}/sources/{w.source}/parts/{plan.source(w).type}"
    return [f"{folder}/{name}.layout.json" for name in document_shards(plan.source(w))]


def reading_packs(w: Wildcards) -> list[str]:
    languages = plan.languages(w) or [plan.source(w).language or w.lang]
    return splitting_packs(*languages, also=("compounds.txt",))
