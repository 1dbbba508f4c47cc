"""Corrections, and sheets for native speakers."""

from typing import Self

from pydantic import Field, model_validator

from parlata.config.base import LanguageCode, Name, Settings


class Review(Settings):
    """Sheets on which a speaker accepts, fixes or rejects pairs."""

    pairs: int = Field(500, ge=1, le=100_000)
    """Most pairs on each source's sheet. After the two random samples come the least certain kept pairs."""
    kept_share: float = Field(0.1, ge=0)
    """The share of a sheet that is drawn at random from the kept pairs, to show how many are right."""
    rejected_share: float = Field(0.1, ge=0)
    """The share that is drawn from the rejected pairs, to rescue them and to show how many were good."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kept_share + self.rejected_share > 1:
            raise ValueError("'kept_share' and 'rejected_share' must not add up to more than 1.")
        return self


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
    """Corrections, and review and rating sheets."""

    corrections: str | None = None
    """The table of corrections, if it is not the file `corrections.csv` (or `.tsv`, `.xlsx`, `.ods`) in the
    language's folder in the store."""
    review: Review = Field(default_factory=Review)
    """Sheets on which a speaker accepts, fixes or rejects pairs."""
    rating: Rating = Field(default_factory=Rating)
    """Blind sheets on which speakers rate translations."""
