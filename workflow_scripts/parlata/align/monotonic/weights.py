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


# Not fitted, for want of aligned verse. It offsets the cost of merging, so that the words decide.
_ENJAMBMENT = 3.5

WITH_WORDS = Weights(
    features={
        "link": -0.08,
        "evidence": 0.75,
        "damped_evidence": 0.72,
        "log_words": 0.18,
        "length_gap": -1.71,
        "merged_length_gap": 0.54,
        "same_ending": 1.2,
        "merged": -1.57,
        "crossed": -0.44,
        "joints": -0.57,
        "joints_in_sentence": 0.55,
        "enjambments": _ENJAMBMENT,
        "joints_in_brackets": 3.28,
        "joints_between_paragraphs": -0.83,
        "skip": 0.73,
        "skip_log_words": -0.7,
        "skip_words": 0.65,
        "habitual_merged": 1.05,
        "habitual_crossed": 1.05,
        "habitual_length_gap": 1.73,
        "cosine": 2.56,
        "cosine_joints": -1.82,
    },
    gap=-2.48,
    turn=-1.68,
)
# For when every sentence has been embedded, so that every link has a cosine.
WITH_SENTENCE_VECTORS = Weights(
    features={
        "link": 0.06,
        "evidence": 0.71,
        "damped_evidence": 0.7,
        "log_words": 0.2,
        "length_gap": -1.55,
        "merged_length_gap": 0.25,
        "same_ending": 1.22,
        "merged": -1.18,
        "crossed": -0.3,
        "joints": -1.19,
        "joints_in_sentence": 0.59,
        "enjambments": _ENJAMBMENT,
        "joints_in_brackets": 3.46,
        "joints_between_paragraphs": -0.71,
        "skip": 1.06,
        "skip_log_words": -1.19,
        "skip_words": 1.31,
        "habitual_merged": 0.33,
        "habitual_crossed": 0.51,
        "habitual_length_gap": 2.31,
        "cosine": 3.35,
        "cosine_joints": -0.6,
    },
    gap=-2.71,
    turn=-2.02,
)
