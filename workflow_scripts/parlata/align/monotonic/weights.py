"""The weight of each feature in a link's score. docs/alignment.md says what they were fitted on."""

from typing import NamedTuple

import numpy as np

from parlata.align.monotonic.features import Features
from parlata.align.monotonic.side import Array


class Weights(NamedTuple):
    features: dict[str, float]
    gap: float  # Added for the first skip of a run.
    turn: float  # Added when a run of skips changes sides.

    def score(self, features: Features) -> Array:
        return np.sum([self.features[name] * values for name, values in features.items()], axis=0)


WITH_WORDS = Weights(
    features={
        "link": -0.08,
        "evidence": 0.8,
        "damped_evidence": 0.69,
        "log_words": 0.06,
        "length_gap": -1.59,
        "same_ending": 1.19,
        "merged": -0.82,
        "joints": -0.7,
        "joints_in_sentence": 0.68,
        "joints_in_brackets": 3.31,
        "joints_between_paragraphs": -1.34,
        "skip": 0.87,
        "skip_log_words": -0.44,
        "skip_words": 0.05,
        "cosine": 2.27,
        "cosine_joints": -1.13,
    },
    gap=-2.55,
    turn=-1.4,
)
# For when every sentence has been embedded, so that every link has a cosine.
WITH_SENTENCE_VECTORS = Weights(
    features={
        "link": 0.19,
        "evidence": 0.72,
        "damped_evidence": 0.83,
        "log_words": 0.06,
        "length_gap": -1.93,
        "same_ending": 1.06,
        "merged": -0.79,
        "joints": -1.4,
        "joints_in_sentence": 0.78,
        "joints_in_brackets": 3.78,
        "joints_between_paragraphs": -0.69,
        "skip": 1.02,
        "skip_log_words": -1.13,
        "skip_words": 1.09,
        "cosine": 3.7,
        "cosine_joints": -0.7,
    },
    gap=-2.65,
    turn=-2.05,
)
