"""Sheets for native speakers."""

from parlata.config.base import Settings


class People(Settings):
    """Review and rating sheets."""
