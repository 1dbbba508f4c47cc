"""The weight of each feature in a link's score. docs/alignment.md says what they were fitted on."""

from typing import NamedTuple

import numpy as np

from parlata.align.monotonic.features import Features
from parlata.align.monotonic.side import Array


class Weights(NamedTuple):
    features: dict[str, float]
    gap: float  # Added for the first skip of a run.
    neutral_cosine: float  # The default threshold, where 0 is unrelated text and 1 a plain translation.

    def score(self, features: Features) -> Array:
        return np.sum([self.features[name] * values for name, values in features.items()], axis=0)


WITH_WORDS = Weights(
    features={
        "link": 0.13,
        "tens_of_words": -1.01,
        "log_words": -0.07,
        "length_gap": -1.61,
        "same_ending": 1.03,
        "merged": -0.75,
        "joints": -1.06,
        "joints_in_sentence": 0.96,
        "joints_in_brackets": 3.29,
        "joints_between_paragraphs": -1.09,
        "skip": 0.81,
        "skip_log_words": -1.08,
        "evidence": 0.86,
        "damped_evidence": 0.74,
        "cosine": 2.49,
        "cosine_joints": -1.0,
    },
    gap=-1.81,
    neutral_cosine=0.25,
)
# For when every sentence has been embedded, so that every link has a cosine.
WITH_SENTENCE_VECTORS = Weights(
    features={
        "link": 0.55,
        "tens_of_words": -0.81,
        "log_words": -0.19,
        "length_gap": -1.73,
        "same_ending": 1.18,
        "merged": -0.48,
        "joints": -1.64,
        "joints_in_sentence": 0.77,
        "joints_in_brackets": 3.86,
        "joints_between_paragraphs": -0.72,
        "skip": 0.53,
        "skip_log_words": -0.83,
        "evidence": 0.72,
        "damped_evidence": 0.69,
        "cosine": 4.55,
        "cosine_joints": -0.82,
    },
    gap=-1.7,
    neutral_cosine=0.06,
)
