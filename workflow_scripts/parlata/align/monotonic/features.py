"""Describe links. Most features are weighed by the habits of these very texts: see habits.py."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from parlata.align.monotonic.lattice import is_skip
from parlata.align.monotonic.lexical import IN_ORDER
from parlata.align.monotonic.side import ENDINGS, Array, Side, has_places, running_total

Features = Iterator[tuple[str, Array]]
Evidence = dict[str, Array]  # What the words, and later the encoder, say of each link.

# Means over links, and what is assumed of each until the texts show their own.
USUAL = {
    "length_gap": 0.55,
    "merged_ours": 0.12,
    "merged_theirs": 0.12,
    "crossed": 0.03,
    "gaps": 0.06,
    "evidence": 8.0,
    "words": 40.0,
    "crossed_pins": 0.02,
    "time_overlap": 0.7,
    "in_place": 0.5,
}


class Texts(NamedTuple):
    ours: Side
    theirs: Side
    blocks: tuple[Array, Array]  # See pins.py.


class Habits(NamedTuple):
    means: Mapping[str, float]  # With the keys of USUAL.
    ratio: float  # Their letters for each of ours.
    offset: float  # How many pages or lines later a translation mostly starts; NaN if that says nothing.
    # For each kind of mark: log odds of a link's ending with this one on our side and that on theirs,
    ends: Mapping[str, Array]
    joints: Mapping[str, tuple[Array, Array]]  # and for each side, of its lying inside a link.


class Shapes:
    """What can be seen of some links without knowing a word. None is a skip."""

    def __init__(self, texts: Texts, links: Array, ratio: float) -> None:
        (ours, theirs, blocks), (i, j, a, b) = texts, links.T
        self.i, self.j, self.a, self.b = i, j, a, b
        self.letters = ours.letters[i + a] - ours.letters[i], theirs.letters[j + b] - theirs.letters[j]
        self.words = ours.starts[i + a] - ours.starts[i] + theirs.starts[j + b] - theirs.starts[j]
        self.length_gap = length_gap(*self.letters, ratio)
        first, last = (blocks[0][i], blocks[1][j]), (blocks[0][i + a - 1], blocks[1][j + b - 1])
        self.off_pins = (first[0] != first[1]) * 1 + (last[0] != last[1])
        self.over_pins = last[0] - first[0] + last[1] - first[1]
        self.offsets = theirs.places[j] - ours.places[i]
        self.last_offsets = theirs.places[j + b - 1] - ours.places[i + a - 1]
        self.pinned = first[0] > 0
        starts, ends = (
            (ours.times[i, 0], theirs.times[j, 0]),
            (ours.times[i + a - 1, 1], theirs.times[j + b - 1, 1]),
        )
        shared, spanned = np.minimum(*ends) - np.maximum(*starts), np.maximum(*ends) - np.minimum(*starts)
        self.timed = ~np.isnan(shared)
        self.time_overlap = np.nan_to_num(shared / spanned.clip(0.1)).clip(-1, 1)

    def inside(self, ours: Array, theirs: Array) -> Array:
        """The sum of these values over the joints inside each link. Joint k lies before sentence k."""
        return np.add(*self.inside_each(ours, theirs))

    def inside_each(self, ours: Array, theirs: Array) -> tuple[Array, Array]:
        our_sums, their_sums = running_total(ours), running_total(theirs)
        return our_sums[self.i + self.a] - our_sums[self.i + 1], their_sums[self.j + self.b] - their_sums[
            self.j + 1
        ]


def length_gap(ours: Array, theirs: Array, ratio: float) -> Array:
    """Gale and Church's measure: the spread of a difference in length grows as the root of the length."""
    ours, theirs = ours * ratio**0.5, theirs / ratio**0.5
    # The same sentence has fewer letters in some scripts.
    return abs(ours - theirs) / np.sqrt((3 * (ours + theirs) + 30) / max(ratio, 1 / ratio) ** 0.5)


def marks(side: Side) -> dict[str, Array]:
    """The kind of each joint, in each of the ways that a translation may keep."""
    return {"ending": np.r_[1, side.endings], "paragraph": side.opens_paragraph * 1}


KINDS = {"ending": len(ENDINGS), "paragraph": 2}


def skip_features(texts: Texts, skips: Array) -> Features:
    (ours, theirs, _), (i, j, a, b) = texts, skips.T
    words = ours.starts[i + a] - ours.starts[i] + theirs.starts[j + b] - theirs.starts[j]
    yield "skip", np.ones(len(skips))
    yield "skip_log_words", np.log(words)
    yield "skip_words", np.minimum(words, 30) / 10
    yield "skip_fragment", words <= 2
    yield "skip_unfinished", np.where(a, ours.in_sentence[i + a], theirs.in_sentence[j + b])


def link_features(texts: Texts, links: Array, evidence: Evidence, habits: Habits) -> Features:
    assert not is_skip(links).any()
    shapes = Shapes(texts, links, habits.ratio)
    odds = {
        name: np.log(habits.means[name] / usual) for name, usual in USUAL.items() if habits.means[name] > 0
    }
    yield from _of_sizes(texts, shapes, habits, odds)
    yield from _of_marks(texts, shapes, habits)
    yield from _of_places(texts, shapes, habits, odds)
    yield from _of_words(shapes, evidence, habits)


def _of_sizes(texts: Texts, shapes: Shapes, habits: Habits, odds: Mapping[str, float]) -> Features:
    a, b, gap = shapes.a, shapes.b, shapes.length_gap
    ones, merged, crossed = np.ones(len(a)), a + b > 2, np.minimum(a, b) > 1
    yield "link", ones
    yield "log_words", np.log(shapes.words)
    yield "merged", merged
    yield "crossed", crossed
    yield "joints", a + b - 2
    # What a translator does with sentences says little about lines of verse.
    run_on = shapes.inside_each(texts.ours.enjambed, texts.theirs.enjambed)
    ours, theirs = a - 1 - run_on[0], b - 1 - run_on[1]
    yield "habitual_merged", (ours > 0) * odds["merged_ours"] + (theirs > 0) * odds["merged_theirs"]
    yield "habitual_joints", ours * odds["merged_ours"] + theirs * odds["merged_theirs"]
    yield "habitual_crossed", (np.minimum(ours, theirs) > 0) * odds["crossed"]

    # A like length says the more, the more the sentences differ in length: these are log likelihood ratios.
    usual = habits.means["length_gap"]
    lengths = (np.diff(side.letters) for side in texts[:2])
    chance = max(usual, np.mean([length_gap(x, np.roll(x, 2), 1).mean() for x in lengths]))
    yield "length", np.log(chance / usual) - gap / usual + gap / chance
    yield (
        "damped_length",
        np.log(chance / usual) - 2.5 * np.log((5 + (gap / usual) ** 2) / (5 + (gap / chance) ** 2)),
    )
    yield "odd_length", (gap - 2 * chance).clip(0)
    yield "merged_length_gap", gap * merged


def _of_marks(texts: Texts, shapes: Shapes, habits: Habits) -> Features:
    ours, theirs, _ = texts
    i, j = shapes.i + shapes.a, shapes.j + shapes.b
    our_marks, their_marks = marks(ours), marks(theirs)
    for kind in KINDS.keys() & habits.ends.keys():
        yield f"habitual_{kind}", habits.ends[kind][our_marks[kind][i], their_marks[kind][j]]
        our_odds, their_odds = habits.joints[kind]
        yield (
            f"habitual_{kind}_joints",
            shapes.inside(our_odds[our_marks[kind]], their_odds[their_marks[kind]]),
        )
    same_ending = ours.endings[i - 1] == theirs.endings[j - 1]
    endings = [np.bincount(side.endings, minlength=len(ENDINGS)) / len(side) for side in (ours, theirs)]
    yield "same_ending", same_ending - endings[0] @ endings[1]
    yield "same_rare_ending", same_ending & (ours.endings[i - 1] > 1)
    # Paragraphs say nothing where one side has none, or one for each sentence.
    telling = min(np.clip(min(20 * share, 4 * (1 - share)), 0, 1) for share in _paragraph_shares(texts))
    yield "both_end_paragraphs", telling * (ours.opens_paragraph[i] & theirs.opens_paragraph[j])
    yield "one_ends_paragraph", telling * (ours.opens_paragraph[i] ^ theirs.opens_paragraph[j])
    # Where each subtitle or line is a paragraph, that says nothing against joining two.
    shares = _paragraph_shares(texts)
    breaks = [x.opens_paragraph * min(4 * (1 - share), 1) for x, share in zip(texts[:2], shares, strict=True)]
    yield "joints_between_paragraphs", shapes.inside(*breaks)
    yield "joints_in_sentence", shapes.inside(ours.in_sentence, theirs.in_sentence)
    yield "joints_before_small", shapes.inside(ours.before_small, theirs.before_small)
    yield "joints_in_brackets", shapes.inside(ours.in_brackets, theirs.in_brackets)
    yield "enjambments", np.minimum(*shapes.inside_each(ours.enjambed, theirs.enjambed))


def _paragraph_shares(texts: Texts) -> list[float]:
    return [side.opens_paragraph.sum() / max(1, len(side) - 1) for side in texts[:2]]


def _of_places(texts: Texts, shapes: Shapes, habits: Habits, odds: Mapping[str, float]) -> Features:
    if texts.blocks[0][-1]:
        # Two editions may number their verses otherwise.
        reliable = np.clip(1.2 - 1.5 * habits.means["crossed_pins"], 0, 1)
        yield "off_pins", reliable * texts.ours.firmness * shapes.off_pins
        # A number that the other side lacks opens a verse too.
        over_numbers = shapes.inside(*(np.not_equal(side.opens_number, "") for side in texts[:2]))
        yield "over_pins", reliable * over_numbers
        # The text from one pin to the next is very likely translated, and each link has its share of that.
        ours, theirs = (
            np.bincount(x)[x[at]] for x, at in zip(texts.blocks, (shapes.i, shapes.j), strict=True)
        )
        share = np.minimum(1, (shapes.a / ours + shapes.b / theirs) / 2)
        yield "between_pins", reliable * shapes.pinned * (shapes.off_pins + over_numbers == 0) * share
    if has_places(*texts[:2]):
        yield "far_place", (abs(shapes.offsets) > 1) * (not abs(habits.offset) > 1)
    if not np.isnan(habits.offset):
        # Facing pages and parallel lines keep in step, and two separate books do not.
        reliable = np.clip(2 * habits.means["in_place"] - 1, 0, 1)
        yield "in_place", reliable * (shapes.offsets == habits.offset)
        yield (
            "out_of_place",
            reliable * ((shapes.offsets != habits.offset) * 1 + (shapes.last_offsets != habits.offset)),
        )
    if shapes.timed.any():
        reliable = np.clip(habits.means["time_overlap"], 0, 1)
        yield "time_overlap", reliable * shapes.timed * (shapes.time_overlap - 0.5)
        yield "time_overlap_joints", reliable * shapes.timed * (shapes.a + shapes.b - 2)


def _of_words(shapes: Shapes, evidence: Evidence, habits: Habits) -> Features:
    words, joints = shapes.words, shapes.a + shapes.b - 2
    # How much a word of a true link usually says: much where the words are known, and nothing where not.
    known = max(habits.means["evidence"] / habits.means["words"], 0)
    above_chance = evidence["any_order"] - evidence["chance"]
    yield "words", words / 10
    yield "chance", evidence["chance"] / 10
    yield "known_words", known * words / 10
    yield "known_link", np.full(len(words), known)
    yield "known_joints", known * joints
    yield "any_order", evidence["any_order"] / 10
    # The first few matching words say more than the next few.
    yield "damped_any_order", np.arcsinh((above_chance - known * words / 3) / 8)
    if "ordered" in evidence:
        yield from _in_order("", evidence, joints)
        yield "damped_ordered", np.arcsinh((evidence["ordered"] - evidence["chance"] - known * words / 3) / 8)
    if "cosine" in evidence:
        trust = evidence["trust"]
        yield "cosine", trust * evidence["cosine"]
    if "asked" in evidence:
        yield "cosine_joints", trust * evidence["cosine"] * joints
        yield "cosine_words", trust * evidence["cosine"] * words / 40
        yield "asked", trust
        yield "asked_joints", trust * joints
        yield "asked_words", trust * words / 10
    if "context_ordered" in evidence:
        for name, values in _in_order("context_", evidence, joints):
            yield name, evidence["trust"] * values
        for name in ("context_any_order", "context_chance", "context_tokens"):
            yield name, evidence["trust"] * evidence[name] / 10
        damped = np.arcsinh((evidence["context_ordered"] - evidence["context_chance"]) / 16)
        yield "context_damped", evidence["trust"] * damped


def _in_order(prefix: str, evidence: Evidence, joints: Array) -> Features:
    for name, scale in zip(IN_ORDER, (10, 10, 3, 1, 5), strict=True):
        yield prefix + name, evidence[prefix + name] / scale
    yield f"{prefix}weakest_merged", evidence[f"{prefix}weakest_sentence"].clip(max=0.5) * (joints > 0)
    for name in ("across_edges", "across_cut"):
        yield prefix + name, evidence[prefix + name]
