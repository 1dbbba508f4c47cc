"""Align the training set, fit each stage's weights to the lattices that it saw, and repeat."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from parlata.align.drafts import open_aligner
from parlata.align.fitting.likelihood import Lesson, fit
from parlata.align.fitting.training_set import Source, training_set
from parlata.align.monotonic.aligner import Aligner
from parlata.align.monotonic.candidates import Candidates
from parlata.align.monotonic.weights import BAND, FITTED, MATCH, PLAUSIBLE, STATES, VECTORS, Weights
from parlata.config.encoder import Thresholds
from parlata.io.files import write_json

Lessons = dict[str, list[Lesson]]
# These weights are set, not fitted. Made-up documents cannot show how far printed numbers and paragraphs are
# to be trusted, or how often words run over into the next line; and few need the encoder to lead the way.
_SET = {
    "between_pins": 5.0,
    "off_pins": -1.5,
    "over_pins": -2.0,
    "joints_between_paragraphs": -3.0,
    "enjambments": 2.0,
}
_SET_BEFORE_THE_ENCODER = {"cosine": 4.0}
_UNLIKELY = 1e-6  # The band's links below this probability are left out, which makes the fit far quicker.


def refit(aligner: Aligner, sources: Sequence[Source], steps: int) -> dict[str, Weights]:
    lessons: Lessons = defaultdict(list)
    for source in sources:
        seen: Lessons = {}
        encoder = aligner.encoder and replace(aligner.encoder, languages=source.languages)
        observed = replace(aligner, encoder=encoder, observe=partial(_take, source, seen))
        alignments = observed.align([example.sides for example in source.examples], Thresholds())
        for stage, taken in seen.items():
            lessons[stage] += taken
        right = found = 0
        for example, links in zip(source.examples, alignments, strict=True):
            right += sum(
                (x.ours.start, x.theirs.start, len(x.ours), len(x.theirs)) in example.links for x in links
            )
            found += len(links)
        print(
            f"{source.name}: {right} right of {found} found and {sum(len(x.links) for x in source.examples)}"
        )

    weights = dict(aligner.weights)
    # An encoder that shows no token states is judged on the same links without them.
    lessons[VECTORS] += lessons[STATES]
    # Later stages see fewer links in doubt, so they keep near the weights of an earlier one.
    for stage, earlier in (
        (BAND, ""),
        (PLAUSIBLE, BAND),
        (MATCH, PLAUSIBLE),
        (VECTORS, PLAUSIBLE),
        (STATES, VECTORS),
    ):
        fixed = _SET | ({} if stage in (VECTORS, STATES) else _SET_BEFORE_THE_ENCODER)
        free = set().union(*map(Lesson.names, lessons[stage])) - fixed.keys()
        if names := sorted(name for name in free if stage != VECTORS or "context" not in name):
            start = {name: weights[stage].get(name, 0) for name in names}
            weights[stage], loss = fit(lessons[stage], start, fixed, weights.get(earlier, {}), steps)
            print(f"{stage}: {len(names)} weights, loss {loss:.1f}")
    return weights


def _take(source: Source, seen: Lessons, stage: str, documents: Sequence[Candidates]) -> None:
    """Keep a stage's first lessons and its last: the band is scored with no lexicon, and then with one."""
    right = {id(example.sides[0]): example.links for example in source.examples}
    lessons = []
    for found in documents:
        if stage == BAND:
            found = found.only(found.probabilities > _UNLIKELY, found.weights)
        links = right[id(found.texts.ours.sentences)]
        if links or stage == MATCH:
            lessons.append(Lesson(found, links, source.weight))
    seen[stage] = seen.get(stage, [])[: len(lessons)] + lessons


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m parlata.align.fitting", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of reference data, with bench/ and data/")
    parser.add_argument(
        "--encoder", type=Path, required=True, help="a prepared encoder, in downloads/encoders/"
    )
    parser.add_argument("--cache", type=Path, default=Path("results/cache/fitting.sqlite"))
    parser.add_argument("--output", type=Path, default=FITTED, help="by default, the weights that are in use")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--steps", type=int, default=40, help="of L-BFGS, in each round")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    sources = list(training_set(given.data))
    scale = given.encoder.parents[1] / "scales" / f"{given.encoder.name}.json"
    with open_aligner(given.encoder, scale, given.cache, sources[0].languages, given.threads) as aligner:
        for _ in range(given.rounds):
            aligner.weights = refit(aligner, sources, given.steps)
            write_json(given.output, aligner.weights)


if __name__ == "__main__":
    main()
