"""What people said of pairs: the form in which sheets and the table of corrections meet the corpus."""

from pathlib import Path
from typing import NamedTuple

from parlata.io.tables import Languages, read_table

ACCEPTED, FIXED, REJECTED = "accepted", "fixed", "rejected"
CAUTION = (ACCEPTED, FIXED, REJECTED)  # Of two verdicts, the later in this order wins.
# Who gave a verdict. It is also the reason of a pair that the verdict rejects.
REVIEWER, TABLE = "reviewer", "corrections"
# Further columns of a pair table: its verdict, and the rows of sheets and tables that name it.
REVIEW, NAMED_IN = "review", "named_in"
BETWEEN_PLACES = " | "


def earlier_column(language: str) -> str:
    """The column of a fixed pair's earlier text."""
    return f"was_{language}"


class Verdict(NamedTuple):
    """A row of the table of corrections may lack its id, its source, and one or both of its texts."""

    id: str
    verdict: str
    source: str
    document: str
    location: str
    language: str
    partner: str
    text: str
    partner_text: str
    fixed_text: str
    fixed_partner_text: str
    comment: str
    sheet: str  # The file and the row.
    by: str = REVIEWER
    drawn: str = ""  # What a sheet's row was drawn from at random, if it was.

    @property
    def judged(self) -> tuple[str, str]:
        return self.text, self.partner_text

    @property
    def fixes(self) -> tuple[str, str]:
        return self.fixed_text, self.fixed_partner_text

    @property
    def wanted(self) -> tuple[str, str]:
        return self.fixed_text or self.text, self.fixed_partner_text or self.partner_text

    @property
    def is_about_sentence(self) -> bool:
        """Whether it gives and fixes one side only, and so holds wherever that sentence stands."""
        return not self.id and any(self.judged) and not all(self.wanted)

    def flipped(self) -> "Verdict":
        return self._replace(
            language=self.partner,
            partner=self.language,
            text=self.partner_text,
            partner_text=self.text,
            fixed_text=self.fixed_partner_text,
            fixed_partner_text=self.fixed_text,
        )


def all_verdicts(path: Path | None) -> list[Verdict]:
    return [Verdict(**row) for row in (read_table(path) if path else ())]


def read_verdicts(path: Path | None, languages: Languages) -> list[Verdict]:
    """Those that can be about a pair of these two languages, with their sides in this order."""
    return [
        verdict.flipped() if verdict.language == languages[1] else verdict
        for verdict in all_verdicts(path)
        if {verdict.language, verdict.partner} <= {*languages, ""}
    ]
