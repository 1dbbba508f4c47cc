"""How sure it is that a text is not in the language that it is offered as."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import regex

from parlata.text.identify import is_identifiable, knows_script, labels_for, language_costs
from parlata.text.scripts import main_script
from parlata.text.words import has_unspaced, split_words

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
_TAG = regex.compile(r"</?[a-z][^<>]*>")
_BEYOND_LATIN = regex.compile(r"[^\p{Latin}\P{L}]")
# A variety is judged by its relatives' models, which fit it badly: ask for this much more evidence.
_VARIETY_DOUBT = 3
_GOOD_FIT = 4  # A sentence in a standard language costs about this much a word, or less.
_POOR_FIT = 4.7  # More than this, and the likeliest language is only the least unlikely.
_UNSEEN = 7  # The cost of a word that a language's model has nothing for.
_STRAY, _MOST = 0.02, 0.4  # Shares of a side's texts.
_ENOUGH_TEXTS = 50


class LanguageCheck:
    """One side of a source. `sample` shows which scripts the source writes the language in."""

    def __init__(self, code: str, partner: str, sample: Sequence[str]) -> None:
        self._accepted = labels_for(code)
        self._partner = set(labels_for(partner)) - set(self._accepted)
        self._doubt = 1 if is_identifiable(code) else _VARIETY_DOUBT
        by_script = defaultdict(list)
        for text in sample if self._accepted else ():
            by_script[main_script(text)].append(text)
        self.second_scripts = {
            script
            for script, texts in by_script.items()
            if script and self._is_second_script(texts[:_ENOUGH_TEXTS], len(texts) / len(sample))
        }

    def __call__(self, text: str) -> tuple[float, str]:
        """The likeliest language, after its log10 odds, roughly, over the likeliest that would pass.

        Evidence adds up from the second word on, so a short or oddly spelled text is kept for want of it.
        """
        if not self._accepted:
            return 0, ""
        text = _TAG.sub(" ", text)
        words = _WORD.findall(text)
        # Names say nothing about the language around them, and nor do words in another script.
        words = words[:1] + [word for word in words[1:] if not word.istitle()]
        if _BEYOND_LATIN.search(text):
            script = main_script(text)
            words = [word for word in words if main_script(word) == script]
        else:
            script = "Latn"
        costs = language_costs(plain := " ".join(words))
        label, best = next(iter(costs.items()))
        if script in self.second_scripts and not (label in self._partner and best < _POOR_FIT):
            return 0, ""
        own = min((costs[name] for name in self._accepted if name in costs), default=best)
        # In a script without spaces, the identifier tells neighbours apart by the phrase, not by the word.
        count = len(split_words(plain) if own >= _UNSEEN and has_unspaced(plain) else words)
        # Text in a speaker's own spelling fits no model well, so the winner's lead means less.
        trust = min(2, 2 ** (_GOOD_FIT - best))
        return (own - best) * max(0, count - 1) * trust / self._doubt, label

    def _is_second_script(self, texts: list[str], share: float) -> bool:
        """A script that the identifier lacks for this language, unless it is an intruder's.

        Intruders are few, or they are the lesser part and read well as some language.
        """
        if share < _STRAY or any(knows_script(label, " ".join(texts)) for label in self._accepted):
            return False
        return share >= _MOST or median(min(language_costs(text).values()) for text in texts) > _POOR_FIT
