"""Planning knows which sources can give monolingual text; only the corpus shows whether they did."""

from pathlib import Path

from parlata.config.recipe_checks import no_text
from parlata.errors import ParlataError
from parlata.io.tables import read_table


def check_text(needed: list[tuple[str, str, list[str]]], checked: Path, mono: Path | None = None) -> None:
    """`needed` holds a recipe, the type of its data, and the languages of which it needs one."""
    found = {row["language"] for row in read_table(mono)} if mono else set()
    for recipe, kind, languages in needed:
        if found.isdisjoint(languages):
            raise ParlataError(f"{mono}: the recipe '{recipe}' {no_text(kind, languages)}")
    checked.touch()
