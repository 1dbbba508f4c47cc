"""How sure it is that a text is not in the language that it is offered as."""

from parlata.text.identify import is_identifiable, language_costs
from parlata.text.languages import language


def wrong_language(text: str, code: str) -> float:
    if not is_identifiable(code) or text.count(" ") < 4:
        return 0
    costs = language_costs(text)
    own = [costs[c] for c in (code, *language(code).mistaken_for) if c in costs]
    return min(own) - min(costs.values()) if own else 0
