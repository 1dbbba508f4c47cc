"""For rules/people.smk."""

import sys
from pathlib import Path

from parlata.io.files import file_digest
from parlata.people.review import suggestions
from parlata.people.sheets.folder import correction_tables, digests
from parlata.wiring import evaluate
from parlata.wiring.plan import Wildcards, plan


def has_reviews(w: Wildcards) -> bool:
    return bool(digests(f"{plan.store(w)}/review/returned"))


def _tables(w: Wildcards) -> list[Path]:
    return correction_tables(plan.store(w), plan.entry(w).people.corrections)


def table_digests(w: Wildcards) -> dict[str, str]:
    for path in _tables(w):
        if not path.is_file():
            sys.exit(f"Error: the table of corrections of {w.lang}, {path}, is not a file.")
    return {str(path): file_digest(path) for path in _tables(w)}


def has_corrections(w: Wildcards) -> bool:
    """From sheets, or from a table."""
    return has_reviews(w) or bool(_tables(w))


def has_table(w: Wildcards) -> bool:
    return bool(_tables(w))


def restores_pairs(w: Wildcards) -> bool:
    """Whether the source may have to put back pairs that its alignment lost."""
    return has_corrections(w) and plan.source(w).type not in ("parallel", "dictionary")


def text_languages(w: Wildcards) -> list[str]:
    return list(dict.fromkeys([w.lang, *(code for pair in plan.corpora(w).pairs for code in pair)]))


def takes_suggestions(w: Wildcards) -> bool:
    """A named training set holds only its sources."""
    return has_reviews(w) and not w.subset


def suggestion_folder(w: Wildcards) -> str:
    return f"{plan.store(w)}/{suggestions.FOLDER}"


def suggestion_files(w: Wildcards) -> list[str]:
    return suggestions.files_of(suggestion_folder(w))


def rating_results(w: Wildcards) -> list[str]:
    """None until a sheet has come back."""
    names = ("systems", "agreement", "correlations") if digests(f"{plan.store(w)}/rating/returned") else ()
    return [f"{w.results}/{w.lang}/rating/{name}.tsv" for name in names]


def low_is_good(w: Wildcards) -> bool:
    limits = plan.source(w).cleaning()
    return limits.max_score is not None and limits.min_score is None


def rated_outputs(w: Wildcards) -> dict[str, str]:
    outputs = evaluate.outputs(w)
    chosen = plan.entry(w).people.rating.systems or outputs
    return {system: path for system, path in outputs.items() if system in chosen}
