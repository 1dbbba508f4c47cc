"""The weight of each feature in a link's score. `python -m parlata.align.fitting` writes weights.json."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from parlata.align.monotonic.features import USUAL, Features, Habits
from parlata.align.monotonic.side import Array
from parlata.io.files import read_json

Weights = Mapping[str, float]
FITTED = Path(__file__).with_name("weights.json")
# Each stage has its own weights: for every link in the band; for the plausible links, with the order of their
# words; and then with the encoder's sentence vectors, or with its token states as well.
BAND, PLAUSIBLE, VECTORS, STATES = "band", "plausible", "vectors", "states"
# Those assume that the texts are translations. These, for the plausible links, judge whether they are.
MATCH = "match"


def fitted_weights() -> dict[str, Weights]:
    return read_json(FITTED)


def score(features: Features, weights: Weights, count: int) -> Array:
    scores = np.zeros(count)
    for name, values in features:
        scores += weights.get(name, 0) * values
    return scores


def gap_features(habits: Habits) -> dict[str, float]:
    """Of the first skip of a run."""
    return {"gap": 1, "habitual_gap": np.log(habits.means["gaps"] / USUAL["gaps"])}


def gap_score(habits: Habits, weights: Weights) -> float:
    return sum(weights.get(name, 0) * value for name, value in gap_features(habits).items())
