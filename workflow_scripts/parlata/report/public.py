"""The report as a release has it: every figure, and no text of any source, test set or system."""

from typing import Any

from parlata.report.findings import Finding

# Named one by one, so that nothing added to a source or a test set later goes out unseen.
_OF_A_SOURCE = ("name", "type", "languages", "steps", "other_counts", "histogram")
_OF_A_CORPUS = ("name", "sizes", "removed")


def without_text(described: dict[str, Any]) -> dict[str, Any]:
    return described | {
        "is_public": True,
        "findings": list(map(_counted, described["findings"])),
        "sources": [_only(source, _OF_A_SOURCE) for source in described["sources"]],
        "corpora": [_only(corpus, _OF_A_CORPUS) for corpus in described["corpora"]],
        "tasks": [task | {"lines": []} for task in described["tasks"]],
        "ratings": {
            name: (named, [_only(row, named) for row in rows])
            for name, (header, rows) in described["ratings"].items()
            if (named := tuple(column for column in header if column != "raters"))
        },
    }


def _only(entry: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: entry[key] for key in keys if key in entry}


def _counted(found: Finding) -> Finding:
    if not found["quotes"]:
        return found
    return found | {"details": [f"The working report lists these, {len(found['details']):,} in all."]}
