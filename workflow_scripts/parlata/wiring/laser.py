"""What preparing LASER depends on."""

from parlata.config.encoder import LASER
from parlata.wiring.plan import Plan


def languages(plan: Plan) -> list[str]:
    """Every language that the config may ask it to embed."""
    codes: set[str] = set()
    for code, entry in plan.main.languages.items():
        codes.update(entry.diagnostics.texts if entry.diagnostics else ())
        for source in entry.sources.values():
            codes.update(source.languages(code) or () if source.needs_encoder else ())
    return sorted(codes)


def folder(plan: Plan) -> str:
    return f"{plan.downloads}/encoders/{LASER}"
