"""One wiki's dump, in any number of parts, read on several cores."""

import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from parlata.errors import ParlataError
from parlata.files import plain_suffix
from parlata.progress import progress
from parlata.sources.wikipedia.articles import Article
from parlata.sources.wikipedia.conventions import Conventions
from parlata.sources.wikipedia.dump import Page, RawPage, normal_title, read_namespaces, read_pages
from parlata.sources.wikipedia.multistream import Stream, find_streams
from parlata.sources.wikipedia.wikitext import Skipped, clean
from parlata.text.tidy import tidy

Task = TypeVar("Task")
Result = TypeVar("Result")

REDIRECT, KEPT = "redirect", "kept"
_PAGES_PER_TASK = 20
# Exports that have no <redirect> element show a redirect by its first word, in the wiki's language.
_REDIRECT_TEXT = re.compile(
    r"\s*#[A-Z\u00c0-\uffff][\w]{3,}\s*:?\s*\[\[([^\[\]|]+)|\s*#redirect\s*:?\s*\[\[([^\[\]|]+)"
)


@dataclass
class Outcome:
    """What became of a page."""

    title: str
    verdict: str  # KEPT, or why not.
    article: Article | None = None
    target: str = ""  # Of a redirect.
    dropped: Counter[str] = field(default_factory=Counter)  # Sentences, by reason.


class Wiki:
    def __init__(
        self, language: str, dump: list[Path], index: list[Path], skip_categories: list[str], threads: int
    ) -> None:
        self.parts, found_index = _expand(dump)
        self._index = [
            path for given in index for path in (_expand([given], "txt")[1] if given.is_dir() else [given])
        ]
        self._index = self._index or found_index
        if self._index and len(self._index) != len(self.parts):
            raise ParlataError(
                f"{dump[0]}: the dump has {len(self.parts)} parts but {len(self._index)} index files. "
                "Give one index for each part, in the same order, or none."
            )
        namespaces = [read_namespaces(part) for part in self.parts]
        self._conventions = Conventions.of(language, namespaces[0], skip_categories)
        self._threads = threads

    def read_all(self) -> Iterator[Outcome]:
        return self._clean(_batches(self._pages()))

    def read(self, titles: Collection[str]) -> Iterator[Outcome]:
        """The pages with these `normal_title`s, in the dump's order."""
        if not self._index:
            return self._clean(_batches(page for page in self._pages() if page.title in titles))
        parts = zip(self.parts, self._index, strict=True)
        streams = [stream for part, index in parts for stream in find_streams(part, index, titles)]
        return self._clean(progress(streams, f"Reading {self.parts[0].name}", unit=" streams"))

    def _pages(self) -> Iterator[RawPage]:
        for part in self.parts:
            yield from progress(read_pages(part), f"Reading {part.name}", unit=" pages")

    def _clean(self, tasks: Iterable[Stream | list[RawPage]]) -> Iterator[Outcome]:
        return chain.from_iterable(_map_in_order(partial(_outcomes, self._conventions), tasks, self._threads))


def _expand(given: list[Path], needed: str = "xml") -> tuple[list[Path], list[Path]]:
    """The parts that these files and folders stand for, and the indexes that the folders hold."""
    parts, indexes = [], []
    for path in given:
        if not path.is_dir():
            parts.append(path)
            continue
        files = sorted((file for file in path.iterdir() if file.name[0] != "."), key=_natural_order)
        if not any(plain_suffix(file).startswith(f".{needed}") for file in files):
            raise ParlataError(f"{path} holds no .{needed} file, compressed or not.")
        # Wikimedia names a part `...articles1.xml-p1p316052.bz2`.
        parts += [file for file in files if plain_suffix(file).startswith(".xml")]
        indexes += [file for file in files if plain_suffix(file).startswith(".txt") and "index" in file.name]
    return parts, indexes


def _natural_order(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path.name)] + [-1, *path.name.encode()]


def _batches(pages: Iterator[RawPage]) -> Iterator[list[RawPage]]:
    while batch := list(islice(pages, _PAGES_PER_TASK)):
        yield batch


def _map_in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Iterator[Result]:
    """Unlike `Executor.map`, this takes tasks no faster than it gives results, so memory stays flat."""
    if workers == 1:
        yield from map(function, tasks)
        return
    with ProcessPoolExecutor(workers) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(function, task))
            if len(running) > 8 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _outcomes(wiki: Conventions, task: Stream | list[RawPage]) -> list[Outcome]:
    return [_outcome(page.parse(), wiki) for page in (task.pages() if isinstance(task, Stream) else task)]


def _outcome(page: Page, wiki: Conventions) -> Outcome:
    title = normal_title(page.title)
    if page.namespace != "0" or page.model != "wikitext":
        return Outcome(title, "not_an_article")
    written = _REDIRECT_TEXT.match(page.text)
    if page.redirect is not None or written:
        target = page.redirect or (written[1] or written[2] if written else "")
        return Outcome(title, REDIRECT, target=normal_title(target))
    try:
        sentences, dropped = clean(page.text, wiki)
    except Skipped as reason:
        return Outcome(title, str(reason))
    if not sentences:
        return Outcome(title, "no_prose" if page.text else "empty", dropped=dropped)
    return Outcome(title, KEPT, Article(page.id, page.revision, tidy(page.title), sentences), dropped=dropped)
