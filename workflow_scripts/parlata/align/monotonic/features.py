"""Describe links by what can be seen without running the encoder."""

import numpy as np

from parlata.align.monotonic.lattice import is_skip
from parlata.align.monotonic.lexical import LONGEST
from parlata.align.monotonic.side import Array, Side

Features = dict[str, Array]
_USUAL = {"merged": 0.2, "crossed": 0.04, "length_gap": 0.5}  # Means over links.
_SAME_TOPIC = 0.15  # The evidence a word that neighbouring sentences reach without being translations.


def link_features(ours: Side, theirs: Side, links: Array, evidence: Array, length_ratio: float) -> Features:
    """`evidence` comes from the word model. `length_ratio` is their letters for each of ours."""
    i, j, a, b = links.T
    our_letters = (ours.letters[i + a] - ours.letters[i]) * length_ratio**0.5
    their_letters = (theirs.letters[j + b] - theirs.letters[j]) / length_ratio**0.5
    length_gap = np.abs(our_letters - their_letters) / np.sqrt(3 * (our_letters + their_letters) + 30)
    words = ours.starts[i + a] - ours.starts[i] + theirs.starts[j + b] - theirs.starts[j]

    def joints(our_marks: Array, their_marks: Array) -> Array:
        """How many of the joints inside each link are marked. Joint k lies before sentence k."""
        return _marked_inside(our_marks, i, a) + _marked_inside(their_marks, j, b)

    of_links = {
        "link": np.ones(len(links)),
        "evidence": (evidence - _SAME_TOPIC * words) / 10,
        # The first few matching words say more than the next few.
        "damped_evidence": np.arcsinh(evidence / 8),
        "log_words": np.log(words),
        "length_gap": length_gap,
        "merged_length_gap": length_gap * (a + b > 2),
        "same_ending": ours.endings[i + a - 1] == theirs.endings[j + b - 1],
        "merged": a + b > 2,
        "crossed": np.minimum(a, b) > 1,
        "joints": a + b - 2,
        "joints_in_sentence": joints(ours.in_sentence, theirs.in_sentence),
        "enjambments": np.minimum(_marked_inside(ours.enjambed, i, a), _marked_inside(theirs.enjambed, j, b)),
        "joints_in_brackets": joints(ours.in_brackets, theirs.in_brackets),
        "joints_between_paragraphs": joints(ours.opens_paragraph, theirs.opens_paragraph),
    }
    of_skips = {
        "skip": np.ones(len(links)),
        "skip_log_words": np.log(words),
        "skip_words": np.minimum(words, 30) / 10,
    }
    skip = is_skip(links)
    return {name: value * ~skip for name, value in of_links.items()} | {
        name: value * skip for name, value in of_skips.items()
    }


def habit_features(features: Features, likely: Array) -> Features:
    """Some translators keep to the sentences and others recast them. `likely` shows which this one does."""
    links = likely @ features["link"]
    habits = {}
    for name, usual in _USUAL.items():
        # Ten links of the usual kind are added, so that a short text says little.
        mean = (likely @ features[name] + 10 * usual) / (links + 10)
        habits[f"habitual_{name}"] = features[name] * np.log(mean / usual)
    return habits


def encoder_features(links: Array, excess: Array) -> Features:
    """`excess` is each link's cosine above the threshold, on the encoder's scale; NaN if it is not known."""
    known = ~np.isnan(excess) & ~is_skip(links)
    sentences = (links[:, 2] + links[:, 3]) / 2
    return {"cosine": np.where(known, excess * sentences, 0), "cosine_joints": known * (sentences - 1)}


def _marked_inside(marks: Array, start: Array, count: Array) -> Array:
    steps = np.arange(1, LONGEST)[:, None]
    return (marks.take(start + steps, mode="clip") & (steps < count)).sum(axis=0)
