"""For rules/encoder.smk, and for every rule that embeds."""

from parlata.planning.names import safe_name
from parlata.wiring.plan import Wildcards, plan


def folder(w: Wildcards) -> str:
    return f"{plan.downloads}/encoders/{safe_name(plan.config(w).encoder.model)}"


def scale(w: Wildcards) -> str:
    return f"{plan.downloads}/scales/{safe_name(plan.config(w).encoder.model)}.json"


def cache(w: Wildcards, shard: str | None = None) -> str:
    """The shard's embeddings. They are no rule's output, so Snakemake never deletes them."""
    return f"{w.results}/cache/{w.lang}/{w.source}/{shard or w.shard}.sqlite"


def model(w: Wildcards) -> str:
    """The model that is prepared in the folder `w.encoder`."""
    return {safe_name(c.encoder.model): c.encoder.model for c in plan.configs.values()}[w.encoder]


def laser_languages(w: Wildcards) -> list[str]:
    """Every language that the config may ask LASER to embed."""
    codes: set[str] = set()
    for code, entry in plan.main.languages.items():
        codes.update(entry.diagnostics.texts if entry.diagnostics else ())
        for source in entry.sources.values():
            codes.update(source.languages(code) or () if source.needs_encoder else ())
    return sorted(codes)
