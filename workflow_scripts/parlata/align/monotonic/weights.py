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
        "link": 0.49,
        "evidence": 0.89,
        "damped_evidence": 0.36,
        "log_words": -0.14,
        "length_gap": -1.54,
        "same_ending": 1.18,
        "merged": -0.56,
        "joints": -1.23,
        "joints_in_sentence": 0.73,
        "joints_in_brackets": 3.37,
        "joints_between_paragraphs": -1.07,
        "skip": 0.23,
        "skip_log_words": -0.55,
        "skip_words": 0.37,
        "cosine": 2.98,
        "cosine_joints": -0.82,
    },
    gap=-1.9,
    neutral_cosine=0.34,
)
# For when every sentence has been embedded, so that every link has a cosine.
WITH_SENTENCE_VECTORS = Weights(
    features={
        "link": 0.58,
        "evidence": 0.69,
        "damped_evidence": 0.76,
        "log_words": -0.16,
        "length_gap": -1.72,
        "same_ending": 1.2,
        "merged": -0.58,
        "joints": -1.55,
        "joints_in_sentence": 0.74,
        "joints_in_brackets": 3.85,
        "joints_between_paragraphs": -0.73,
        "skip": 0.39,
        "skip_log_words": -0.95,
        "skip_words": 0.96,
        "cosine": 4.5,
        "cosine_joints": -0.77,
    },
    gap=-1.71,
    neutral_cosine=0.16,
)
