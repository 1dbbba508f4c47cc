"""One wiki's dump, in any number of parts, read on several cores."""

import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from parlata.errors import ParlataError
from parlata.runtime.progress import progress
from parlata.sources.wikipedia.articles import Article
from parlata.sources.wikipedia.conventions import Conventions
from parlata.sources.wikipedia.dump import Page, RawPage, normal_title, read_header, read_pages
from parlata.sources.wikipedia.multistream import Stream, find_streams
from parlata.sources.wikipedia.wikitext import Skipped, clean
from parlata.text.tidy import tidy

Task = TypeVar("Task")
Result = TypeVar("Result")

REDIRECT, KEPT = "redirect", "kept"
_PAGES_PER_TASK = 20
# Exports that have no <redirect> element show a redirect by its first word, in the wiki's language.
_REDIRECT_TEXT = re.compile(r"\s*#\w{2,}\s*:?\s*\[\[([^\[\]|]+)")
# Wikimedia names a part `...multistream1.xml-p1p316052.bz2`, and its index `...index1.txt-p1p316052.bz2`.
_PART = re.compile(r"[^.].*\.xml(-p\d+p\d+)?(\.bz2|\.gz|\.xz|\.zst)?")
_INDEX = re.compile(r"(?!\.).*index\d*\.txt(-p\d+p\d+)?(\.bz2|\.gz|\.xz|\.zst)?")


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
        self, language: str, dump: list[Path], indexes: list[Path], skip_categories: list[str], threads: int
    ) -> None:
        """A folder stands for the parts in it, and supplies their indexes if none is named."""
        self.parts = _expand(dump, _PART)
        if not self.parts:
            raise ParlataError(f"{dump[0]} holds no .xml file, compressed or not.")
        for folder in filter(Path.is_dir, dump):
            _check_none_is_missing(_expand([folder], _PART))
        self._indexes = _expand(indexes or [path for path in dump if path.is_dir()], _INDEX)
        first, *others = map(read_header, self.parts)
        for part, header in zip(self.parts[1:], others, strict=True):
            if header.wiki != first.wiki:
                raise ParlataError(f"{self.parts[0]} and {part} are dumps of two wikis, not parts of one.")
        self._conventions = Conventions.of(language, first.namespaces, skip_categories)
        self._threads = threads

    def read_all(self) -> Iterator[Outcome]:
        return self._clean(_batches(self._pages()))

    def read(self, titles: Collection[str]) -> Iterator[Outcome]:
        """The pages with these `normal_title`s, in the dump's order."""
        if not self._indexes:
            return self._clean(_batches(page for page in self._pages() if page.title in titles))
        if len(self._indexes) != len(self.parts):
            raise ParlataError(
                f"{self.parts[0]}: the dump has {len(self.parts)} parts but {len(self._indexes)} index "
                "files. Give one index for each part, in the same order, or none."
            )
        parts = zip(self.parts, self._indexes, strict=True)
        streams = [stream for part, index in parts for stream in find_streams(part, index, titles)]
        return self._clean(progress(streams, f"Reading {self.parts[0].name}", unit=" streams"))

    def _pages(self) -> Iterator[RawPage]:
        for part in self.parts:
            yield from progress(read_pages(part), f"Reading {part.name}", unit=" pages")

    def _clean(self, tasks: Iterable[Stream | list[RawPage]]) -> Iterator[Outcome]:
        return chain.from_iterable(_map_in_order(partial(_outcomes, self._conventions), tasks, self._threads))


def _expand(given: list[Path], name: re.Pattern[str]) -> list[Path]:
    """Each file as it is, and each folder's files that have such a name, with part 10 after part 9."""

    def in_folder(folder: Path) -> list[Path]:
        files = sorted(file for file in folder.iterdir() if name.fullmatch(file.name))
        return sorted(files, key=lambda file: [int(number) for number in re.findall(r"\d+", file.name)])

    return [file for path in given for file in (in_folder(path) if path.is_dir() else [path])]


def _check_none_is_missing(parts: list[Path]) -> None:
    """The names of a classic dump's parts give ranges of page ids, which leave no gap."""
    ranges = [(part, found) for part in parts if (found := re.search(r"\.xml-p(\d+)p(\d+)", part.name))]
    for (before, earlier), (part, later) in pairwise(ranges):
        if int(later[1]) > int(earlier[2]) + 1:
            raise ParlataError(
                f"{part.parent} lacks the part of the dump between {before.name} and {part.name}. "
                "Download it or, to read only some parts, list them in place of the folder."
            )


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
    # Forked, since a spawned worker would run the job's script again.
    with ProcessPoolExecutor(workers, get_context("fork")) as pool:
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
        target = page.redirect or (written[1] if written else "")
        return Outcome(title, REDIRECT, target=normal_title(target))
    try:
        sentences, dropped = clean(page.text, wiki)
    except Skipped as reason:
        return Outcome(title, str(reason))
    if not sentences:
        return Outcome(title, "no_prose" if page.text else "empty", dropped=dropped)
    return Outcome(title, KEPT, Article(page.id, page.revision, tidy(page.title), sentences), dropped=dropped)
