"""What BLEU misses: output in the wrong language, close to its source, or with a sentence left out."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from parlata.evaluate.columns import DROPPED, RIGHT_LANGUAGE, SOURCE_CHRF
from parlata.evaluate.metrics import Counts, Scorer
from parlata.io.tables import Languages
from parlata.text.identify import is_identifiable, labels_for, language_costs
from parlata.text.sentences import split_sentences

_USUAL_LABEL = 0.05  # The share of a variety's references that makes a label one of its own.


class Checks:
    def __init__(self, sources: list[str], references: list[list[str]], direction: Languages) -> None:
        self._sources, self._references, self._direction = sources, references, direction
        seen = [_label(text) for own in references for text in own]
        self._labels = _labels_passing_for(direction, sources, seen)
        self._ceiling = 100 * fmean(label in self._labels for label in seen)

    def counts(self, hypotheses: list[str], copied: list[str], scorer: Scorer) -> dict[str, Counts]:
        """`copied` is the source in the hypotheses' space."""
        in_language = [100 * (_label(text) in self._labels) for text in hypotheses]
        dropped = [100 * self._drops_a_sentence(line, text) for line, text in enumerate(hypotheses)]
        found = {
            RIGHT_LANGUAGE: Counts.mean_of(
                in_language, f"heliport:{','.join(sorted(self._labels))}|references:{self._ceiling:.0f}"
            ),
            SOURCE_CHRF: scorer.counts("chrF", hypotheses, [[source] for source in copied]),
            DROPPED: Counts.mean_of(dropped, "unit:lines"),
        }
        return {name: counts for name, counts in found.items() if self._labels or name != RIGHT_LANGUAGE}

    def _drops_a_sentence(self, line: int, text: str) -> bool:
        """Fewer sentences may only have been joined, so half of one must be missing from the length too."""
        wanted = split_sentences(self._sources[line], self._direction[0])
        if not text.strip() or len(split_sentences(text, self._direction[1])) >= len(wanted):
            return not text.strip()
        shortest = min(map(len, wanted)) / sum(map(len, wanted))
        return len(text) < (1 - shortest / 2) * min(map(len, self._references[line]))


def _label(text: str) -> str:
    return next(iter(language_costs(text)), "") if any(map(str.isalpha, text)) else ""


def _labels_passing_for(direction: Languages, sources: Sequence[str], of_references: list[str]) -> set[str]:
    source, target = direction
    if is_identifiable(target):
        return set(labels_for(target)) - {source}
    # A variety that the identifier lacks goes by the labels that set its references apart from the sources.
    of_sources = Counter(map(_label, sources))
    return {
        label
        for label, count in Counter(of_references).items()
        if count / len(of_references) >= max(_USUAL_LABEL, 2 * of_sources[label] / len(sources))
    } - {source, ""}
