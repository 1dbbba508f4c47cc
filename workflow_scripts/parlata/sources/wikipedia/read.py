"""The jobs that read a wiki, and the articles of another wiki that it links to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.files import plain_suffix
from parlata.io.notes import Notes
from parlata.io.tables import write_table
from parlata.sources.wikipedia.articles import LINK_COLUMNS, Article, read_articles, write_articles
from parlata.sources.wikipedia.dump import normal_title
from parlata.sources.wikipedia.sql import read_rows
from parlata.sources.wikipedia.wiki import KEPT, REDIRECT, Outcome, Wiki

MAX_REDIRECTS = 3
_MONSTROUS = ("too_large", "too_complex")


def read_wiki(
    language: str, dump: list[Path], skip_categories: list[str], articles: Path, notes: Path, threads: int
) -> None:
    wiki, noted = Wiki(language, dump, [], skip_categories, threads), _download_notes(dump)
    noted.counts["dump files"].update(part.name for part in wiki.parts)
    write_articles(articles, _kept(wiki.read_all(), noted, ""))
    noted.write(notes)


def read_partner(
    language: str,
    prefix: str,
    own_articles: Path,
    langlinks: Path,
    dump: list[Path],
    indexes: list[Path],
    skip_categories: list[str],
    articles: Path,
    links: Path,
    notes: Path,
    threads: int,
) -> None:
    """Read the articles that `own_articles` link to under the interlanguage `prefix`."""
    wiki, noted = Wiki(language, dump, indexes, skip_categories, threads), _download_notes([*dump, langlinks])
    noted.counts["dump files"].update(part.name for part in wiki.parts)
    targets = _link_targets(langlinks, prefix, {article.id for article in read_articles(own_articles)}, noted)
    pages = _Pages()
    write_articles(articles, _kept(pages.follow(wiki, set(targets.values())), noted, "partner "))
    rows = []
    for page_id, title in targets.items():
        verdict, partner_id = pages.resolve(title)
        noted.count("article links", verdict)
        if partner_id:
            rows.append((page_id, partner_id))
    write_table(links, LINK_COLUMNS, rows)
    if (dangling := noted.counts["article links"]["dangling"]) > len(targets) / 4:
        noted.warnings.append(
            f"{dangling} of {len(targets)} links lead to no page in {wiki.parts[0].name}. "
            "Is a part of that dump missing, or is it another wiki's?"
        )
    noted.write(notes)


def _download_notes(inputs: list[Path]) -> Notes:
    """What the downloads of these folders warned of."""
    return Notes.read(notes for folder in inputs if (notes := folder / "notes.json").exists())


def _kept(outcomes: Iterable[Outcome], noted: Notes, side: str) -> Iterator[Article]:
    seen: set[str] = set()
    for outcome in outcomes:
        if outcome.article and outcome.article.id in seen:
            noted.count(f"{side}pages", "repeated")
            continue
        noted.count(f"{side}pages", outcome.verdict)
        noted.counts[f"{side}sentences"].update(outcome.dropped)
        if outcome.verdict in _MONSTROUS:
            noted.warnings.append(f"The page '{outcome.title}' was skipped as {outcome.verdict}.")
        if outcome.article:
            seen.add(outcome.article.id)
            noted.count(f"{side}sentences", KEPT, len(outcome.article.sentences))
            yield outcome.article


def _link_targets(langlinks: Path, prefix: str, page_ids: set[str], noted: Notes) -> dict[str, str]:
    """The partner's title for each of these pages that has one."""
    if langlinks.is_dir():  # As downloaded.
        langlinks = next(file for file in langlinks.iterdir() if plain_suffix(file) == ".sql")
    noted.count("dump files", langlinks.name)
    targets = {}
    prefixes: Counter[bytes] = Counter()
    for page_id, link_prefix, title in read_rows(langlinks, ("ll_from", "ll_lang", "ll_title")):
        prefixes[link_prefix] += 1
        if link_prefix == prefix.encode():
            if page_id.decode() in page_ids:
                targets[page_id.decode()] = normal_title(title.decode(errors="replace"))
            else:
                noted.count("article links", "from_a_skipped_page")
    if not prefixes[prefix.encode()]:
        others = ", ".join(other.decode(errors="replace") for other, _ in prefixes.most_common(8))
        raise ParlataError(
            f"{langlinks} has no link to the wiki '{prefix}'. "
            + (f"It links to {others}; 'partner_wiki' sets the code." if others else "It has no rows.")
        )
    noted.count("article links", "none", len(page_ids) - len(targets))
    return targets


class _Pages:
    """Where each title that was looked for leads."""

    def __init__(self) -> None:
        self._redirects: dict[str, str] = {}
        self._ends: dict[str, tuple[str, str]] = {}

    def follow(self, wiki: Wiki, titles: set[str]) -> Iterator[Outcome]:
        """Read these pages, then those that they redirect to."""
        asked: set[str] = set()
        for _ in range(MAX_REDIRECTS + 1):
            asked |= titles
            for outcome in wiki.read(titles):
                if outcome.verdict == REDIRECT:
                    self._redirects[outcome.title] = outcome.target
                elif outcome.article:
                    self._ends[outcome.title] = "paired", outcome.article.id
                else:
                    self._ends[outcome.title] = f"partner_{outcome.verdict}", ""
                yield outcome
            if not (titles := set(self._redirects.values()) - asked):
                break

    def resolve(self, title: str) -> tuple[str, str]:
        """What became of a link to this title, and the id of its article if it has one."""
        for _ in range(MAX_REDIRECTS):
            title = self._redirects.get(title, title)
        return self._ends.get(title, ("dangling", ""))
