"""What the server offers: a model's directions, its measurements, and a place for suggestions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf

from werkzeug.exceptions import BadRequest

from parlata.documents.passages import Translator
from parlata.io.tables import Languages
from parlata.people.review.suggestions import SuggestionBox
from parlata.server.batches import Batches
from parlata.server.limits import Allowances
from parlata.server.quality import Measurement
from parlata.text.identify import labels_for, language_costs
from parlata.text.languages import language

AUTO = "auto"


@dataclass
class Service:
    name: str
    language: str  # The one that the model was made for.
    translators: Mapping[Languages, Translator]
    measurements: list[Measurement] = field(default_factory=list)
    suggestions: SuggestionBox | None = None
    allowances: Allowances = field(default_factory=Allowances)

    def __post_init__(self) -> None:
        self._batches = Batches(self.translators)
        self.codes = list(dict.fromkeys(code for direction in self.translators for code in direction))

    def targets(self, code: str) -> list[str]:
        return [target for source, target in self.translators if source == code]

    def direction(self, source: str, target: str, text: str = "") -> Languages:
        """Either may be a code of two letters or of three."""
        wanted = self._code(target)
        if source == AUTO:
            options = [one for one, other in self.translators if other == wanted]
            source = _likeliest(options, text) if options[1:] else next(iter(options), wanted)
        if (direction := (self._code(source), wanted)) not in self.translators:
            raise BadRequest("The model does not translate from {} into {}.".format(*map(name_of, direction)))
        return direction

    def translator(self, direction: Languages, charge: Callable[[int], None] | None = None) -> Translator:
        """`charge` is told of the characters before the model gets them, and may refuse."""

        def lines(texts: list[str]) -> list[str]:
            if charge:
                charge(sum(map(len, texts)))
            return self._batches.translate(texts, direction)

        return Translator(lines, direction)

    def _code(self, given: str) -> str:
        plain = given.lower().partition("-")[0]
        for code in self.codes:
            if plain in (code, short_code(code)):
                return code
        known = ", ".join(map(short_code, self.codes))
        raise BadRequest(f"The language '{given}' is not supported. These are: {known}.")


def short_code(code: str) -> str:
    return language(code).short_code


def name_of(code: str) -> str:
    return language(code).names[0]


def _likeliest(codes: list[str], text: str) -> str:
    costs = language_costs(text)
    return min(codes, key=lambda code: min((costs.get(one, inf) for one in labels_for(code)), default=inf))
