"""Names that are fit for a path and for a wildcard."""

import re
from collections.abc import Iterable

from parlata.io.files import short_digest


def one_of(names: Iterable[str]) -> str:
    """A regular expression that matches only these names."""
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"


def safe_name(name: str) -> str:
    """A readable name that differs wherever `name` does, even on a disk that ignores letter case."""
    plain = re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._-")[-60:]
    return plain if plain == name and name.islower() else f"{plain}-{short_digest(name)[:8]}".lstrip("-")
