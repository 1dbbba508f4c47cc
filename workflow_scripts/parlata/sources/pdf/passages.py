"""Cut a column into blocks, and those into paragraphs and lines of verse."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median, median_low

from parlata.sources.pdf.contents import LEADER
from parlata.sources.pdf.margins import HYPHENS, next_word_width, stops_short
from parlata.sources.pdf.numbering import opens_with_label
from parlata.sources.pdf.page import Column, Joint, Line, Passage
from parlata.text.scripts import main_script
from parlata.text.sentences import ends_sentence

SMALLER = 0.93


def find_passages(column: Column) -> Iterator[Passage]:
    """From the top. Headings and notes are among them, for they can be told only once languages are."""
    blocks = list(_blocks(column))
    odds = [_verse_odds(block, column) for block in blocks]
    for number, (block, own) in enumerate(zip(blocks, odds, strict=True)):
        # The rest of the column settles a doubtful block.
        others = min(max(sum(odds) - own, -2), 2) if own else 0
        passages = list(_cut(block, column, verse=own + others > 0.5))
        passages[0].joint = Joint.BLOCK if number else Joint.COLUMN
        yield from passages


def is_centred(line: Line, column: Column) -> bool:
    before, after = line.left - column.margins[0], column.margins[1] - line.right
    return min(before, after) > line.size and abs(before - after) < line.size


def is_displaced(line: Line, column: Column) -> bool:
    """Whether it starts further in than any indent."""
    return line.start - column.start_margin(line) > max(5 * line.size, line.width / 2)


def in_capitals(line: Line) -> bool:
    return line.text.isupper() and sum(map(str.isalpha, line.text)) > 3


def _blocks(column: Column) -> Iterator[list[Line]]:
    """Runs of lines in one size, style and script, with no extra space between them."""
    lines = column.lines
    steps = [(after.baseline - before.baseline) / after.size for before, after in pairwise(lines)]
    leading = median_low(sorted(steps)[: len(steps) // 2 + 1]) if len(steps) > 2 else 1.3
    styles = [(x.is_all("bold"), in_capitals(x), x.is_all("italic"), x.face.colour) for x in lines]
    scripts = [main_script(line.text) for line in lines]
    block = lines[:1]
    for index, (before, line) in enumerate(pairwise(lines)):
        hyphenated = before.text.endswith(HYPHENS)
        # After a line that is full and in mid-sentence, a change of style is only emphasis or a quotation.
        paused = ends_sentence(before.text) or stops_short(before, line, column.end_margin(before))
        paused |= is_displaced(before, column) or _changes_wholly(before, line)
        runs_on = line.text[0].islower() or before.text.endswith(",")
        new_script = None not in scripts[index : index + 2] and scripts[index] != scripts[index + 1]
        # A block may be set tighter than its column.
        own = steps[index - len(block) + 1 : index]
        tightest = min(leading, max(own)) if paused and len(own) > 1 else leading
        if (
            steps[index] > min(max(tightest, 1.1) * 1.22, 2.6)
            or not SMALLER <= line.size / before.size <= 1 / SMALLER
            or line.has_initial
            or (new_script and not hyphenated and (paused or not before.text[-1].isalpha()))
            or (styles[index] != styles[index + 1] and paused and not runs_on)
            or LEADER.search(before.text)
        ):
            yield block
            block = []
        block.append(line)
    yield block


def _changes_wholly(before: Line, line: Line) -> bool:
    """Emphasis seldom starts just where a line does, with a capital, and fills that line."""
    faces = [{word.face for word in x.words if word.text[0].isalpha()} for x in (before, line)]
    return line.text[0].isupper() and faces[0].isdisjoint(faces[1])


def _margin(block: list[Line], column: Column) -> tuple[float, bool]:
    """Where its lines had to wrap, and whether they were justified to there."""
    margin = column.end_margin(block[0])
    # Verse that repeats itself has lines of one length too.
    ends = sorted({line.text[-12:]: line.end for line in block}.values())
    flush = max(ends, key=lambda x: (sum(abs(x - end) < 0.5 for end in ends), x))
    count = sum(abs(flush - end) < 0.5 for end in ends)
    if count >= max(2 + (margin - flush > 4 * block[0].size), len(block) / 2):
        return flush, True
    # A block that is set in, as quotations are, may be so on both sides.
    inset = min(line.start for line in block) - column.start_margin(block[0])
    if 0 < inset < 4 * block[0].size and ends[-1] < margin - inset + 1:
        return margin - inset, False
    return margin, sum(abs(line.end - margin) < 0.5 for line in column.lines) > 2


def _verse_odds(block: list[Line], column: Column) -> float:
    """Log odds that the author broke these lines, from the breaks that fall inside sentences."""
    margin, justified = _margin(block, column)
    odds = 0.0
    for before, after in pairwise(block):
        if is_turnover(after):
            odds += 4
        elif before.text.endswith(HYPHENS) or (justified and before.end > margin - 0.5):
            odds -= 4
        elif not ends_sentence(before.text):
            # Ragged prose is not always filled word by word, so a line must fall well short.
            short = stops_short(before, after, margin) and margin - before.end > 0.18 * before.width
            odds += 3 if short else -1.5
            odds += -0.5 if before.text[-1].isalnum() else 1.5
            odds += 1.5 if after.text[0].isupper() and not after.text.isupper() else -0.5
    return odds


def _cut(block: list[Line], column: Column, verse: bool) -> Iterator[Passage]:
    margin, _ = _margin(block, column)
    starts = [line.start for line in (block if len(block) > 2 else column.lines)]
    usual_start = median(starts) if len(block) > 2 else median_low(sorted(starts)[: len(starts) // 2 + 1])
    groups = [(Joint.BLOCK, [block[0]])]
    for before, line in pairwise(block):
        if not _runs_over(before, line, margin) if verse else _opens_paragraph(before, line, margin):
            groups.append((Joint.PARAGRAPH, [line]))
        elif not verse and ends_sentence(before.text):
            groups.append((Joint.LINE, [line]))
        else:
            groups[-1][1].append(line)
    for joint, lines in groups:
        first, last = lines[0], lines[-1]
        indented = first.has_initial or first.start - usual_start > 0.6 * first.size
        # A line that stands at the far margin is not full.
        pushed = len(lines) == 1 and is_displaced(last, column)
        slack = margin - last.end + pushed * (last.start - column.start_margin(last))
        yield Passage(column, lines, joint, verse * len(groups), indented, slack)


def _runs_over(before: Line, line: Line, margin: float) -> bool:
    """A verse too long for its line goes on in the next."""
    if before.text.endswith(HYPHENS) or is_turnover(line):
        return True
    turned = line.start > before.start + line.size / 2 or line.text[0].islower()
    return turned and before.end + next_word_width(line) + line.size / 3 > margin


def is_turnover(line: Line) -> bool:
    """Some printers set the rest of a verse at the far margin, after a bracket that is never closed."""
    return line.text.startswith("[") and "]" not in line.text and len(line.words) < 6


def _opens_paragraph(before: Line, line: Line, margin: float) -> bool:
    short = stops_short(before, line, margin)
    if opens_with_label(line) and (short or before.text[-1] in ".;:!?"):
        return True
    has_headword = line.words[0].face.bold > before.words[-1].face.bold and len(line.words[0].text) > 1
    if has_headword and ends_sentence(before.text) and (short or line.start < before.start - line.size / 2):
        return True
    if line.text[0].islower() or before.text.endswith(HYPHENS):
        return False
    indented = line.start - before.start > 0.6 * line.size
    if ends_sentence(before.text):
        return short or indented
    # With no final stop it takes clearer signs, because ragged lines can be short by chance.
    return short and (indented or margin - before.end > 0.4 * (margin - before.start))
