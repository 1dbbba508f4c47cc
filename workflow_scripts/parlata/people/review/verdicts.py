"""What reviewers said of pairs: the table in which returned sheets meet cleaning and tuning."""

from pathlib import Path
from typing import NamedTuple

from parlata.io.tables import Languages, read_table

ACCEPTED, FIXED, REJECTED = "accepted", "fixed", "rejected"
# Further columns of a pair table: its verdict and, for each language, a fixed pair's earlier text.
REVIEW = "review"


def earlier_column(language: str) -> str:
    return f"was_{language}"


class Verdict(NamedTuple):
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
    sheet: str
    overrules: str = ""  # The sheets that say otherwise.

    @property
    def judged(self) -> tuple[str, str]:
        return self.text, self.partner_text

    @property
    def wanted(self) -> tuple[str, str]:
        return self.fixed_text or self.text, self.fixed_partner_text or self.partner_text

    def flipped(self) -> "Verdict":
        return self._replace(
            language=self.partner,
            partner=self.language,
            text=self.partner_text,
            partner_text=self.text,
            fixed_text=self.fixed_partner_text,
            fixed_partner_text=self.fixed_text,
        )


def read_verdicts(path: Path | None, languages: Languages) -> list[Verdict]:
    """Those on pairs of these two languages, with their sides in this order."""
    verdicts = (Verdict(**row) for row in (read_table(path) if path else ()))
    return [
        verdict if verdict.language == languages[0] else verdict.flipped()
        for verdict in verdicts
        if {verdict.language, verdict.partner} == set(languages)
    ]
