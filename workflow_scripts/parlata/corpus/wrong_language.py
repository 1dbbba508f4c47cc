"""How sure it is that a text is not in the language that it is offered as."""

import regex

from parlata.text.identify import is_identifiable, labels_for, language_costs

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
_TAG = regex.compile(r"</?[a-z][^<>]*>")
# A variety is judged by its relatives' models, which fit it badly: ask for this much more evidence.
_VARIETY_DOUBT = 3
_GOOD_FIT = 4  # A sentence in a standard language costs about this much a word, or less.


def wrong_language(text: str, code: str) -> float:
    """About the log10 odds of the likeliest language over the likeliest that passes for `code`.

    Evidence adds up from the second word on, so a short or oddly spelled text is kept for want of it.
    """
    accepted, doubt = labels_for(code), 1 if is_identifiable(code) else _VARIETY_DOUBT
    if not accepted:
        return 0
    words = _WORD.findall(_TAG.sub(" ", text))
    # Names say nothing about the language around them.
    words = words[:1] + [word for word in words[1:] if not word.istitle()]
    costs = language_costs(" ".join(words))
    own = [costs[name] for name in accepted if name in costs]
    best = min(costs.values())
    # Text in a speaker's own spelling fits no model well, so the winner's lead means less.
    trust = min(2, 2 ** (_GOOD_FIT - best))
    return (min(own, default=best) - best) * max(0, len(words) - 1) * trust / doubt
