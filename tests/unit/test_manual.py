"""The manual's links lead somewhere, and so do the code's pointers to it."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from parlata import ROOT

PAGES = [
    *ROOT.glob("*.md"),
    *(page for folder in ("docs", "config", "resources") for page in (ROOT / folder).rglob("*.md")),
]
SOURCES = [
    ROOT / "Snakefile",
    ROOT / "run",
    *(
        path
        for folder in ("config", "envs", "profiles", "resources", "rules", "tests", "workflow_scripts")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in {".py", ".smk", ".yaml", ".html", ".json", ""} and path.is_file()
    ),
]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = (token for block in parsed(page) for token in block.children or ())
    return [target for token in inline if (target := token.attrGet("href") or token.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from headings."""
    blocks = parsed(page)
    headings = (blocks[i + 1].content for i, block in enumerate(blocks) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(target, page):
    parts = urlsplit(target)
    path = page.parent / unquote(parts.path) if parts.path else page
    return bool(parts.scheme) or (path.exists() and (not parts.fragment or parts.fragment in anchors(path)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert [target for target in links(page) if not resolves(target, page)] == []


def test_pointers_into_the_manual_resolve():
    pointers = {
        (str(path.relative_to(ROOT)), pointer)
        for path in (*SOURCES, *PAGES)
        for pointer in re.findall(r"(?<![\w/])docs/[\w-]+\.\w+(?:#[\w-]+)?", path.read_text(errors="replace"))
    }
    assert pointers
    assert [found for found in sorted(pointers) if not resolves(found[1], ROOT / "README.md")] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / urlsplit(target).path for target in links(ROOT / "README.md")}
    assert set((ROOT / "docs").glob("*.md")) <= linked
