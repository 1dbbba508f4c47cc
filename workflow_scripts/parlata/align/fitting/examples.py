"""Documents whose right links are known: read from a table, or made from translated lines."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from parlata.align.fitting.printing import Bead, Example, Layout, printed
from parlata.io.files import read_lines, short_digest
from parlata.io.tables import read_table
from parlata.lexicon.lexicon import Lexicon
from parlata.sources.bitext import Sentence
from parlata.text.keys import folded
from parlata.text.tidy import tidy
from parlata.text.words import split_tokens

Line = tuple[str, str]
WordLinks = Mapping[Line, list[tuple[int, int]]]  # Between the places of each line's tokens.

_CLAUSE_END = regex.compile(r"(?<=\w\w[,;:،፣] |\w[，；：])(?=\w)")
_STOP = regex.compile(r"[\p{Sentence_Terminal}།,;:，；：،፣ ]+$")


class Style(NamedTuple):
    """How a made-up translator works. Most are shares of the links."""

    fused: tuple[float, float]  # On each side, lines are joined into one sentence,
    split: tuple[float, float]  # or a line is cut into its clauses.
    clauses: float  # Both sides are cut.
    omitted: float
    loose: float  # The share of our words that are lost, at most.
    even: bool  # The lines are of like length.
    runs_on: bool  # Clauses keep their commas and small letters.
    verse: bool  # Both sides are cut into short lines.

    @classmethod
    def drawn(cls, rng: random.Random) -> "Style":
        def sometimes(*rates: float) -> float:
            return rng.choice(rates)

        return cls(
            (sometimes(0.01, 0.04, 0.08, 0.2), sometimes(0.01, 0.04, 0.08, 0.2)),
            (sometimes(0.01, 0.03, 0.1), sometimes(0.01, 0.05, 0.2, 0.6)),
            sometimes(0.02, 0.1, 0.4),
            sometimes(0, 0.01, 0.03, 0.06, 0.1),
            sometimes(0, 0.2, 0.5, 0.8),
            rng.random() < 0.2,
            rng.random() < 0.15,
            rng.random() < 0.2,
        )


def read_example(ours: Path, theirs: Path, gold: Path, languages: Sequence[str]) -> Example:
    """Two files with a sentence on each line, and a table of the pairs in them, in order."""
    sides = [[text for line in read_lines(path) if (text := tidy(line))] for path in (ours, theirs)]
    keys = [list(map(folded, side)) for side in sides]
    links, reached = set(), [0, 0]
    for row in read_table(gold):
        spans = [
            _find(folded(row[code]), side, at)
            for code, side, at in zip(languages, keys, reached, strict=True)
        ]
        if spans[0] and spans[1]:
            links.add((spans[0].start, spans[1].start, len(spans[0]), len(spans[1])))
            reached = [max(0, span.start - 8) for span in spans if span]
    our_side, their_side = ([Sentence(text, "", "") for text in side] for side in sides)
    return Example((our_side, their_side), links)


def _find(key: str, sentences: list[str], first: int) -> range | None:
    for start in range(first, len(sentences)):
        for end in range(start + 1, start + 8):
            if sentences[start] and "".join(sentences[start:end]) == key:
                return range(start, end)
    return None


def disguised(lines: Sequence[Line], share: float, rng: random.Random) -> list[Line]:
    """Our side in a language that the encoder hardly knows: this share of its words is enciphered."""
    letters = sorted({x for ours, _ in lines for x in ours.lower() if x.isalpha() and x not in "aeiou"})
    cipher = str.maketrans("".join(letters) + "aeiou", "".join(rng.sample(letters, len(letters))) + "uaeio")

    def hidden(word: regex.Match[str]) -> str:
        if int(short_digest(word[0].lower()[:4]), 16) % 100 >= 100 * share:
            return word[0]
        if word[0].istitle() and not word.start():
            return word[0].lower().translate(cipher).title()
        is_name = word[0][0].isupper()
        return word[0] if is_name else word[0].translate(cipher)

    return [(regex.sub(r"[\p{L}\p{M}]+", hidden, ours), theirs) for ours, theirs in lines]


def word_links(lines: Sequence[Line]) -> WordLinks:
    ours, theirs = ([[folded(x) or x for x in split_tokens(line[side])] for line in lines] for side in (0, 1))
    return dict(zip(lines, Lexicon().link_words(list(zip(ours, theirs, strict=True))), strict=True))


def made_example(
    lines: Sequence[Line], spare: Sequence[Line], links: WordLinks, rng: random.Random
) -> Example:
    """The `lines` in a random style, with some of the `spare` ones as untranslated stretches."""
    style = Style.drawn(rng)
    lines, spare = (_even(lines), _even(spare)) if style.even else (lines, spare)
    beads = _translated(lines, style, links, rng)
    if spare and rng.random() < 0.4:
        at = rng.choice([0, 0, rng.randrange(len(beads)), len(beads)])
        ours, theirs = ([*texts[: rng.randint(2, 25)]] for texts in _unrelated(spare, style, links, rng))
        beads[at:at] = rng.choice([[(ours, [])], [([], theirs)], [(ours, []), ([], theirs)]])
    return printed(beads, Layout.drawn(rng, style.verse), rng)


def unrelated_example(lines: Sequence[Line], links: WordLinks, rng: random.Random) -> Example:
    """The first half of our side against the second half of theirs, printed in one style."""
    style = Style.drawn(rng)
    layout = Layout.drawn(rng, style.verse, in_step=False)
    lines = _even(lines) if style.even else lines
    halves = (_translated(half, style, links, rng) for half in _halves(lines))
    ours, theirs = (printed(half, layout, rng).sides[side] for side, half in enumerate(halves))
    return Example((ours, theirs), set())


def _even(lines: Sequence[Line]) -> Sequence[Line]:
    lengths = sorted(len(theirs) for _, theirs in lines)
    middle = lengths[len(lengths) // 4 : len(lengths) * 3 // 4 + 1]
    return [line for line in lines if len(line[1]) in middle]


def _halves(lines: Sequence[Line]) -> tuple[Sequence[Line], Sequence[Line]]:
    return lines[: len(lines) // 2], lines[len(lines) // 2 :]


def _unrelated(
    lines: Sequence[Line], style: Style, links: WordLinks, rng: random.Random
) -> Iterator[list[str]]:
    for side, half in enumerate(_halves(lines)):
        yield [text for bead in _translated(half, style, links, rng) for text in bead[side]]


def _translated(lines: Sequence[Line], style: Style, links: WordLinks, rng: random.Random) -> list[Bead]:
    if style.verse:
        return [bead for line in lines[: len(lines) // 2 + 1] for bead in _stanza(line, links[line], rng)]
    return list(_beads(lines, style, rng))


def _beads(lines: Sequence[Line], style: Style, rng: random.Random) -> Iterator[Bead]:
    at, loose = 0, style.loose
    while at < len(lines):
        # Some passages are translated with less care than others.
        loose = rng.choice([1, 1, 2]) * style.loose if rng.random() < 0.2 else loose
        side, count = rng.randrange(2), 1
        if rng.random() < 2 * style.fused[side]:
            count = rng.choice([2, 2, 2, 2, 3])
        group = [(_loosened(ours, loose, rng), theirs) for ours, theirs in lines[at : at + count]]
        at += count
        ours, theirs = ([line[index] for line in group] for index in (0, 1))
        if len(group) > 1:
            fused = [_fused((ours, theirs)[side], rng)]
            yield (ours, fused) if side else (fused, theirs)
        elif rng.random() < style.omitted:
            lost = _cut((ours, theirs)[side][0], rng.choice([1, 1, 2]), style, rng)[:1]
            yield ([], lost) if side else (lost, [])
        elif rng.random() < style.clauses:
            yield from _clauses(ours[0], theirs[0], style, rng)
        else:
            parts = rng.choice([2, 2, 2, 3, 3, 4]) if rng.random() < 2 * style.split[side] else 1
            cut = _cut((ours, theirs)[side][0], parts, style, rng)
            yield (ours, cut) if side else (cut, theirs)


def _loosened(text: str, most: float, rng: random.Random) -> str:
    """A loose translation: some words are dropped, and others are like none that the lexicon knows."""
    words, share = split_tokens(text), min(0.9, most * rng.random())
    if len(words) < 3 or " ".join(words) != text:
        return text
    dropped = share * rng.random() / 2
    kept = [
        "".join(rng.sample(word, len(word))) if word.isalpha() and rng.random() < share else word
        for word in words[1:-1]
        if not word.isalpha() or rng.random() > dropped
    ]
    return " ".join([words[0], *kept, words[-1]])


def _fused(texts: list[str], rng: random.Random) -> str:
    if rng.random() < 0.4:
        return " ".join(texts)
    rest = [text[0].lower() + text[1:] for text in texts[1:]]
    return ", ".join([*(_STOP.sub("", text) for text in [texts[0], *rest[:-1]]), rest[-1]])


def _cut(text: str, parts: int, style: Style, rng: random.Random) -> list[str]:
    places = [end.start() for end in _CLAUSE_END.finditer(text)]
    return _cut_at(text, sorted(rng.sample(places, min(parts - 1, len(places)))), style)


def _cut_at(text: str, places: Sequence[int], style: Style) -> list[str]:
    parts = [text[start:end].strip() for start, end in pairwise([0, *places, len(text)])]
    if style.runs_on:
        return parts
    stop = found[0] if (found := _STOP.search(text)) else ""
    parts = [_STOP.sub(stop, part) if part[-1] in ",，،፣" else part for part in parts]
    return [part[0].upper() + part[1:] if part[0].isascii() else part for part in parts]


def _clauses(ours: str, theirs: str, style: Style, rng: random.Random) -> Iterator[Bead]:
    """Both sides cut once: at the same place, for two links, or far apart, for one of two to two."""
    our_places, their_places = (
        [end.start() for end in _CLAUSE_END.finditer(text)] for text in (ours, theirs)
    )
    if our_places and their_places:
        alike = len(our_places) == len(their_places)
        which = rng.randrange(len(our_places))
        here, there = our_places[which], their_places[which] if alike else rng.choice(their_places)
        apart = abs(here / len(ours) - there / len(theirs))
        our_parts, their_parts = _cut_at(ours, [here], style), _cut_at(theirs, [there], style)
        if alike and apart < 0.08:
            yield from (([one], [other]) for one, other in zip(our_parts, their_parts, strict=True))
            return
        if apart > 0.2:
            yield our_parts, their_parts
            return
    yield [ours], [theirs]


def _stanza(line: Line, links: list[tuple[int, int]], rng: random.Random) -> Iterator[Bead]:
    """Lines of a few words. Those whose words cross from one to another make one link."""
    ours, theirs = map(split_tokens, line)
    count = min(max(1, round(len(theirs) / 6)), len(ours), 5)
    cuts = [(0, 0)]
    for number in range(1, count):
        here, middle = number * len(ours) // count, number * len(theirs) // count
        near = range(max(middle - 2, cuts[-1][1] + 1), middle + 3)
        cuts.append((here, min(near, key=lambda there: (_crossing(links, here, there), abs(there - middle)))))
    bead: Bead = [], []
    for (top, left), (bottom, right) in pairwise([*cuts, (len(ours), len(theirs))]):
        bead[0].append(" ".join(ours[top:bottom]))
        bead[1].append(" ".join(theirs[left:right]))
        if _crossing(links, bottom, right) < 2:
            # Now and then two lines are translated as one.
            yield (bead[0], [" ".join(bead[1])]) if len(bead[1]) == 2 and rng.random() < 0.15 else bead
            bead = [], []


def _crossing(links: list[tuple[int, int]], here: int, there: int) -> int:
    return sum((i < here) != (j < there) for i, j in links)
