"""Draw validation and test sets from a corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from parlata.config.project import Split
from parlata.io.files import short_digest
from parlata.io.tables import Pair
from parlata.text.keys import folded, template

# A document is held out whole only if it is at most this share of its source.
LARGEST_DOCUMENT = 1 / 8
_TEMPLATE_WORDS = 4
_NEARLY_ALL = 0.9  # Of a quota. The few more would be lost to the training of other corpora.
OCR = "ocr"  # A column that is filled for the pairs that were read from a scan.
_FEWEST_WITHOUT_OCR, _LARGEST_SHARE_WITHOUT_OCR = 40, 0.25

Unit = tuple[str, list[Pair]]  # A document's name and its pairs, or no name and one pair.


@dataclass
class Drawn:
    test: list[Pair] = field(default_factory=list)
    valid: list[Pair] = field(default_factory=list)
    documents: set[str] = field(default_factory=set)  # Held out whole.
    by_sentence: list[str] = field(default_factory=list)  # Sources with too few documents.


def target_size(pairs: int, split: Split) -> int:
    return max(1, min(split.size, round(pairs * split.share)))


def without_ocr(
    sources: Mapping[str, Sequence[Pair]], split: Split
) -> tuple[Mapping[str, Sequence[Pair]], Split]:
    """A misread reference would count a right translation as wrong, so the other pairs give a larger share.

    A corpus that is nearly all scans has nothing else to give.
    """
    others = {name: [pair for pair in pairs if not pair.extra.get(OCR)] for name, pairs in sources.items()}
    total, left = (sum(map(len, some.values())) for some in (sources, others))
    if split.ocr or left == total or left < min(_FEWEST_WITHOUT_OCR, total / 2):
        return sources, split
    share = max(split.share, min(split.share * total / left, _LARGEST_SHARE_WITHOUT_OCR))
    return {name: pairs for name, pairs in others.items() if pairs}, split.model_copy(update={"share": share})


def draw(
    sources: Mapping[str, Sequence[Pair]],
    split: Split,
    barred: Container[str] = (),
    elsewhere: Drawn | None = None,
) -> Drawn:
    """Each source gives its share of both sets, in whole documents if it has enough of them.

    A sentence that another corpus holds out `elsewhere` is lost to training here too. So the pairs that have
    one are drawn first, into the same set. The order of the rest depends only on their names and texts.
    Pairs whose ids are `barred` are never drawn.
    """
    total = sum(map(len, sources.values()))
    target = target_size(total, split)
    templates = Counter(
        template(text) for text in {pair.text for pairs in sources.values() for pair in pairs}
    )
    drawn = Drawn()
    taken: set[str] = set()
    other_test, other_valid = (_keys(elsewhere.test), _keys(elsewhere.valid)) if elsewhere else (set(), set())

    def is_fit(pair: Pair) -> bool:
        """A sentence whose template siblings go to training would reward memorising."""
        shape = template(pair.text)
        has_siblings = templates[shape] > 1 and len(shape.split()) >= _TEMPLATE_WORDS
        return not has_siblings and pair.id not in barred and taken.isdisjoint(map(folded, pair.texts))

    def take(unit: Unit, chosen: list[Pair], room: int, avoided: set[str]) -> Iterator[str]:
        """Add the unit's fit pairs to a set, and give the key of each one's partner side."""
        document, members = unit
        if len({folded(pair.texts[1]) for pair in members}) == 1:
            members = sorted(members, key=lambda pair: pair.id)  # Not always the first speaker.
        for pair in members:
            if len(chosen) < room and is_fit(pair) and avoided.isdisjoint(_keys([pair])):
                chosen.append(pair)
                taken.update(_keys([pair]))
                drawn.documents.update([document] if document else [])
                yield folded(pair.texts[1])

    counted = due = 0
    for name, pairs in sources.items():
        counted += len(pairs)
        quota = round(target * counted / total) - due  # Rounded so that the quotas add up.
        due += quota
        if free := [pair.id not in barred for pair in pairs if barred]:
            quota = min(quota, max(1, sum(free) // 2))  # Both sets get their half.
        units = _documents(pairs, needed=2 * quota)
        if not units:
            units = [("", [pair]) for pair in pairs]
            if any(pair.document for pair in pairs):
                drawn.by_sentence.append(name)
        units.sort(key=lambda unit: short_digest(str(split.version), unit[0] or folded(unit[1][0].text)))

        room = math.ceil(split.size * counted / total)
        # One answer to a prompt is drawn, but all of them leave training, so all count against the quota.
        answers = Counter(folded(pair.texts[1]) for pair in pairs)
        in_test, in_valid, rest = _divided(units, other_test, other_valid, split.size)
        waiting = (unit for unit in rest if unit[0] not in drawn.documents)
        for chosen, shared, avoided in (
            (drawn.test, in_test, other_valid),
            (drawn.valid, in_valid, other_test),
        ):
            spent = sum(answers[key] for unit in shared for key in take(unit, chosen, room, avoided))
            wanted = quota if spent < _NEARLY_ALL * quota else 0
            while spent < wanted and len(chosen) < room and (unit := next(waiting, None)):
                spent += sum(answers[key] for key in take(unit, chosen, room, avoided))
    return drawn


def _keys(pairs: Iterable[Pair]) -> set[str]:
    return {folded(text) for pair in pairs for text in pair.texts}


def _divided(units: list[Unit], test: set[str], valid: set[str], size: int) -> tuple[list[Unit], ...]:
    """The units whose pairs mostly have a sentence of `test`, those of `valid`, and the rest."""
    parts: tuple[list[Unit], ...] = ([], [], [])
    for unit in units:
        half = min(len(unit[1]), size) / 2  # No set has more than `size` of a document's pairs.
        found = (
            keys and sum(not keys.isdisjoint(_keys([x])) for x in unit[1]) > half for keys in (test, valid)
        )
        parts[next((place for place, is_in in enumerate(found) if is_in), -1)].append(unit)
    return parts


def _documents(pairs: Sequence[Pair], needed: float) -> list[Unit]:
    """The documents that are small enough to hold out, if together they have the pairs needed."""
    documents: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        documents[pair.document].append(pair)
    small = [
        (name, members)
        for name, members in documents.items()
        if name and len(members) <= LARGEST_DOCUMENT * len(pairs)
    ]
    return small if len(small) >= 2 and sum(len(members) for _, members in small) >= needed else []
