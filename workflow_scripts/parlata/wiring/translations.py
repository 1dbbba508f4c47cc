"""Shards of journals and documents."""

from parlata.config.translations import DocumentsSource, JournalSource


def shards(source: JournalSource | DocumentsSource) -> list[str]:
    raise NotImplementedError
