"""Inputs of the rules that tune the aligner and examine the encoder."""

from types import SimpleNamespace

from parlata.config.diagnostics import Diagnostics
from parlata.config.translations import DocumentsSource, JournalSource
from parlata.errors import ParlataError
from parlata.wiring import people, translations
from parlata.wiring.plan import Plan, Wildcards


def gold_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, str | list[str]]:
    gold = getattr(plan.source(wildcards), "gold", None)
    known = people.corrections(plan, wildcards) | ({"gold": plan.local(gold)} if gold else {})
    sentences = shard_sentences(plan, wildcards)
    if not known or not sentences:
        raise ParlataError(
            f"To tune on '{wildcards.source}', a journal or documents source, "
            "give it a 'gold' table or return a review sheet."
        )
    return {**known, "shard_sentences": sentences}


def shard_sentences(plan: Plan, wildcards: Wildcards) -> list[str]:
    """The source's documents as they were read; none unless it is a journal or documents."""
    if not isinstance(plan.source(wildcards), JournalSource | DocumentsSource):
        return []
    return [f"{translations.read_prefix(plan, shard)}.sentences.jsonl" for shard in _shards(plan, wildcards)]


def caches(plan: Plan, wildcards: Wildcards) -> list[str]:
    """Those that aligning uses, so that nothing is embedded again."""
    return [plan.embeddings(shard) for shard in _shards(plan, wildcards)]


def _shards(plan: Plan, wildcards: Wildcards) -> list[Wildcards]:
    return [SimpleNamespace(**wildcards, shard=name) for name in translations.shards(plan.source(wildcards))]


def diagnostics(plan: Plan, wildcards: Wildcards) -> Diagnostics:
    given = plan.entry(wildcards).diagnostics
    if given is None or wildcards.lang not in given.texts:
        raise ParlataError(
            f"Give languages.{wildcards.lang}.diagnostics.texts a file for '{wildcards.lang}'."
        )
    return given


def diagnosed_languages(plan: Plan, wildcards: Wildcards) -> list[str]:
    """The entry's own language first."""
    return sorted(diagnostics(plan, wildcards).texts, key=lambda code: code != wildcards.lang)


def diagnostic_inputs(plan: Plan, wildcards: Wildcards) -> dict[str, list[str]]:
    given = diagnostics(plan, wildcards)
    return {
        "texts": [plan.local(given.texts[code]) for code in diagnosed_languages(plan, wildcards)],
        "types": [plan.local(given.types)] if given.types else [],
    }
