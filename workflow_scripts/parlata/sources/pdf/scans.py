"""Find the pages whose text layer cannot be trusted."""

from collections.abc import Sequence

from parlata.sources.pdf.page import Page


def page_faults(pages: list[Page], languages: Sequence[str]) -> dict[Page, str]:
    return {page: "scanned, with no text" for page in pages if page.scanned and not page.lines}
