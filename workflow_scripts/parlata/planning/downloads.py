"""What a language downloads, for which part of its config, and which downloads have failed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from parlata.config.base import File, Settings
from parlata.config.project import LanguageEntry
from parlata.config.wikipedia import WikipediaSource
from parlata.planning.dumps import Dump, to_download


class Need(NamedTuple):
    """A source, a test set or another block of a language's config, with its downloads by their paths."""

    key: str  # Its place in the language's entry.
    optional: bool
    downloads: dict[str, File | Dump]

    def failures(self) -> dict[str, str]:
        """Why each download failed when it was last tried. Only an optional block goes without."""
        missing = (path for path in self.downloads if self.optional and not Path(path).exists())
        return {path: failure_record(path).read_text() for path in missing if failure_record(path).exists()}


def needs(entry: LanguageEntry, lang: str, downloads: str) -> Iterator[Need]:
    blocks: dict[str, Settings | None] = {f"sources.{name}": x for name, x in entry.sources.items()}
    blocks |= {f"test_sets.{name}": x for name, x in entry.test_sets.items()}
    blocks |= {"lexicon": entry.lexicon, "evaluation": entry.evaluation, "diagnostics": entry.diagnostics}
    for key, block in blocks.items():
        if block:
            files = (file.archive for _, file in block.files() if file.url)
            found: dict[str, File | Dump] = {local(file, downloads): file for file in files}
            if isinstance(block, WikipediaSource):
                found |= {dump.folder(downloads): dump for dump in to_download(block, lang).values()}
            yield Need(key, getattr(block, "optional", False), found)


def local(file: File, downloads: str) -> str:
    """Where the file is, or will be once it is downloaded or unpacked."""
    if file.path and not file.member:
        return file.path
    name = re.sub(r"[^\w.+-]+", "_", file.name)
    return f"{downloads}/{'unpacked' if file.member else 'files'}/{file.key}/{name}"


def failure_record(path: str) -> Path:
    return Path(f"{path}.failed")


def fetched_early(path: str) -> Path:
    """Where an optional download waits for its job. Snakemake would delete it from `path`."""
    return Path(f"{path}.early")
