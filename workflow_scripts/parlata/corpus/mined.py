"""Scores for faults that are typical of mined pairs."""

from parlata.tables import Pair


def number_conflict(pair: Pair) -> float:
    raise NotImplementedError


def name_conflict(pair: Pair) -> float:
    raise NotImplementedError
