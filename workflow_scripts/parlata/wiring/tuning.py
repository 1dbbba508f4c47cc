"""For rules/tuning.smk."""

from parlata.config.diagnostics import Diagnostics
from parlata.errors import ParlataError
from parlata.wiring import align, people
from parlata.wiring.plan import Wildcards, plan


def gold(w: Wildcards) -> str | list[str]:
    table = getattr(plan.source(w), "gold", None)
    if not (table or people.has_reviews(w)) or not align.shards(w):
        raise ParlataError(
            f"To tune on '{w.source}', a journal or documents source, "
            "give it a 'gold' table or return a review sheet."
        )
    return plan.local(table) if table else []


def diagnostics(w: Wildcards) -> Diagnostics:
    given = plan.entry(w).diagnostics
    if given is None or w.lang not in given.texts:
        raise ParlataError(f"Give languages.{w.lang}.diagnostics.texts a file for '{w.lang}'.")
    return given


def diagnosed_languages(w: Wildcards) -> list[str]:
    """The entry's own language first."""
    return sorted(diagnostics(w).texts, key=lambda code: code != w.lang)


def diagnostic_texts(w: Wildcards) -> list[str]:
    return [plan.local(diagnostics(w).texts[code]) for code in diagnosed_languages(w)]


def text_types(w: Wildcards) -> list[str]:
    return [plan.local(types)] if (types := diagnostics(w).types) else []
