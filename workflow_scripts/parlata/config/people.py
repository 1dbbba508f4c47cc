"""Sheets for native speakers."""

from pydantic import Field

from parlata.config.base import LanguageCode, Name, Settings


class Review(Settings):
    """Sheets on which a speaker accepts, fixes or rejects pairs."""

    pairs: int = Field(500, ge=1, le=100_000)
    """Most pairs on each source's sheet."""


class Rating(Settings):
    """Blind sheets on which speakers rate translations."""

    raters: list[Name] = Field(default_factory=lambda: ["a", "b"], min_length=1)
    """Each gets the same translations in another order. The results show these names."""
    sentences: int = Field(50, ge=1, le=1000)
    """Sentences drawn from each test set."""
    test_sets: list[Name] = Field(default_factory=list)
    """The test sets to rate. By default, all."""
    systems: list[str] = Field(default_factory=list)
    """The systems to rate, beside `copy` and `reference`. By default, all that are scored."""
    into: LanguageCode | None = None
    """The language of the translations, if it is not the entry's own."""


class People(Settings):
    """Review and rating sheets."""

    review: Review = Field(default_factory=Review)
    """Sheets on which a speaker accepts, fixes or rejects pairs."""
    rating: Rating = Field(default_factory=Rating)
    """Blind sheets on which speakers rate translations."""
