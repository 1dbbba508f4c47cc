"""Beam search, by CTranslate2's rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.models.int8.transformer import Decoding, Transformer


class Hypothesis(NamedTuple):
    score: float  # The mean log-probability of its tokens.
    ids: list[int]  # With the prefix, and without the end.


def beam_search(
    model: Transformer,
    sources: Sequence[Sequence[int]],
    prefix: Sequence[int],
    limits: Sequence[int],
    beam: int,
    end: int,
    unknown: int,
) -> list[list[Hypothesis]]:
    """For each source, up to `beam` hypotheses, the best first.

    Each has from one token to its source's limit after the prefix, and none is `unknown`. A source is done
    when `beam` hypotheses have ended among the `beam` best.
    """
    decoding = Decoding(model, sources)
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    live = np.arange(len(sources))
    written = np.tile([model.start, *prefix], (len(live), 1))  # [hypotheses, tokens]
    scores = np.zeros((len(live), 1), np.float32)  # [live sources, hypotheses of each]
    for position in range(len(prefix)):
        decoding.step(written[:, position])
    for step in range(1, max(limits) + 1):
        banned = [unknown, end] if step == 1 else [unknown]
        # At most one of a hypothesis's tokens ends it, so `beam` others are left.
        log_ps, ids = decoding.likeliest(written[:, -1], beam + 1, banned, whole=step == 1)
        totals = (scores.reshape(-1, 1) + log_ps).reshape(len(live), -1)
        order = np.argsort(-totals, axis=1, kind="stable") + totals.shape[1] * np.arange(len(live))[:, None]
        scores, tokens, parents = totals.ravel()[order], ids.ravel()[order], order // (beam + 1)

        is_last = np.take(limits, live) == step
        for row, rank in np.argwhere((tokens[:, :beam] == end) | is_last[:, None]):
            whole = [*written[parents[row, rank], 1:].tolist(), int(tokens[row, rank])]
            score = float(scores[row, rank]) / len(whole)
            finished[live[row]].append(Hypothesis(score, whole[:-1] if whole[-1] == end else whole))
        going = np.flatnonzero([len(finished[source]) < beam for source in live])
        if not len(going):
            break
        kept = going[:, None], np.argsort(tokens[going] == end, axis=1, kind="stable")[:, :beam]
        live, scores = live[going], scores[kept]
        written = np.column_stack([written[parents[kept].ravel()], tokens[kept].ravel()])
        decoding.select(parents[kept].ravel())
    return [sorted(own, reverse=True)[:beam] for own in finished]
