"""The limits of the cleaning chain. corpus/filters.py computes the scores they apply to."""

from pydantic import Field

from parlata.config.base import Settings


class Filters(Settings):
    """Limits for cleaning, in the order they are applied. `null` switches a filter off."""

    min_score: float | None = None
    """Lowest alignment score, or lowest value of a table's score column."""
    max_score: float | None = None
    """Highest value of a table's score column, for scores where low is good."""
    min_words: int | None = Field(None, ge=1)
    """Fewest words on the shorter side."""
    max_words: int | None = Field(None, ge=1)
    """Most words on the longer side."""
    max_length_ratio: float | None = Field(None, ge=1)
    """How many times longer one side may be than is usual in the source; short pairs get more room."""
    max_leader: int | None = Field(None, ge=0)
    """Longest run of dots or bullets, as in a table of contents."""
    max_debris: int | None = Field(None, ge=0)
    """Most symbols left by OCR or markup, counting those that the two sides do not share."""
    max_garbled: float | None = Field(None, ge=0, le=1)
    """Largest share of a side's words that are letter-spaced or mix letters with symbols."""
    max_copy: float | None = Field(None, ge=0, le=1)
    """Highest character similarity of the two sides, where 1 is the same text."""
    max_wrong_language: float | None = Field(None, ge=0)
    """Highest odds, as a power of ten, that a side is in another language than the expected one."""
    max_number_conflict: float | None = Field(None, ge=0)
    """How far the two sides' numbers may disagree."""
    max_name_conflict: float | None = Field(None, ge=0)
    """How far the two sides' names may disagree."""
    max_per_template: int | None = Field(None, ge=1)
    """Most pairs kept that differ only in their names and numbers."""

    def over(self, defaults: "Filters") -> "Filters":
        return defaults.model_copy(update=self.model_dump(exclude_unset=True))


# For pairs that people made. Their length, style and wording are the authors' business.
CURATED = Filters(max_words=250, max_length_ratio=3, max_copy=0.999, max_wrong_language=4)
# For pairs aligned from texts that translate each other.
ALIGNED = CURATED.model_copy(
    update={"max_length_ratio": 2, "max_leader": 5, "max_debris": 1, "max_garbled": 0.25, "max_copy": 0.97}
)
