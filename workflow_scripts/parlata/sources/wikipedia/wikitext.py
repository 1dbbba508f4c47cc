"""The cleaner: from a page's wikitext to its whole sentences."""

import gc
import re
import signal
from collections import Counter
from collections.abc import Iterator
from traceback import walk_stack
from types import FrameType
from typing import NamedTuple

import mwparserfromhell
import regex
from mwparserfromhell.parser import ParserError

from parlata.sources.wikipedia.conventions import Conventions, name_key, without_namespace
from parlata.sources.wikipedia.prune import prose_sections, prune, unlink
from parlata.sources.wikipedia.quotes import strip_quote_marks
from parlata.sources.wikipedia.render import APOSTROPHE, BREAK, HOLE, ITEM, TEMPLATE, UNSEEN, Renderer
from parlata.text.sentences import ends_sentence, split_sentences
from parlata.text.tidy import tidy

MAX_PAGE_CHARACTERS = 2 << 20  # MediaWiki's own limit.
MAX_PAGE_SECONDS = 10  # Of processor time. Unclosed markup can take the parser hours.
MAX_SENTENCE_CHARACTERS = 2000

# Stands for a hole while sentences are split, since it may begin or end one like any name.
_HOLE_WORD = "Qxholexq"
_END = r"\p{Sentence_Terminal}…"
_FOOTNOTE = regex.compile(rf"""(?<=[{_END}][»”"]?)(?:{TEMPLATE}+(?= \P{{Ll}})|[ {TEMPLATE}]+$)""")
_MARKUP = re.compile(r"\[\[|\]\]|[{}|]|</?[A-Za-z]|/>|-->|==|&#?\w+;|://|\bwww\.|__|\[\d+\]")
# What a lost template or picture leaves behind.
_GAP = re.compile(r"\(\s*[,;:]|[,;:]\s*\)|\(\s*\)|\[\s*\]|«\s*»|,\s*[,;]|^[,;:.)]")
# Finds a bibliography in a list whose heading no pack knows: author, title, and a year or pages last.
_CITATION = regex.compile(r"\bISBN\b|[,.:] .*, (\p{Lu}\w+ )?(1[5-9]|20)\d\d\)?(, [\w. –-]{1,16})?\W*$")
_POINTED_AT = re.compile(rf"(?<=[ (]){UNSEEN}+(?= ?[,.;:)])")
_CATEGORY_LINK = re.compile(r"\[\[([^\[\]|:]+):([^\[\]|]+)")
_TEMPLATE_CALL = re.compile(r"\{\{([^{}|]+)")


class Skipped(Exception):
    """The page is not used. The argument is the reason."""


class Prose(NamedTuple):
    sentences: list[str]
    dropped: Counter[str]  # The other sentences, by reason.


class _Sentence(NamedTuple):
    text: str
    is_item: bool  # Of a list.
    is_first: bool  # In its paragraph or item.
    has_stop: bool
    is_citation: bool


def clean(wikitext: str, wiki: Conventions) -> Prose:
    """Raises `Skipped` for a page that is no article, is in a skipped category, or is monstrous."""
    if len(wikitext) > MAX_PAGE_CHARACTERS:
        raise Skipped("too_large")
    if "__DISAMBIG__" in wikitext:
        raise Skipped("disambiguation")
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    # Python ignores an exception inside a finaliser or a collector callback, so the alarm repeats
    # and the collector waits.
    gc.disable()
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_PAGE_SECONDS, 0.1)
    try:
        return _prose(wikitext, wiki)
    except (RecursionError, ParserError):
        raise Skipped("too_complex") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
        gc.enable()


def _give_up(_signal: int, frame: FrameType | None) -> None:
    """Only while the page is still being read: a late alarm must not interrupt the tidying up."""
    if any(caller.f_code is _prose.__code__ for caller, _ in walk_stack(frame)):
        raise Skipped("too_complex")


def _prose(wikitext: str, wiki: Conventions) -> Prose:
    pruned = prune(wikitext)
    _check_kind(pruned, wiki)
    body = unlink(prose_sections(pruned, wiki.end_sections))
    text = Renderer(wiki).render(mwparserfromhell.parse(body, skip_style_tags=True))
    return _sort_out(list(_sentences(_POINTED_AT.sub(HOLE, text).replace(UNSEEN, ""), wiki.language)))


def _check_kind(wikitext: str, wiki: Conventions) -> None:
    for name in set(_TEMPLATE_CALL.findall(wikitext)):
        if without_namespace(name, wiki.template_namespaces) in wiki.disambiguation_templates:
            raise Skipped("disambiguation")
    for namespace, name in _CATEGORY_LINK.findall(wikitext):
        if name_key(namespace) in wiki.category_namespaces and name_key(name) in wiki.skip_categories:
            raise Skipped("skipped_category")


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph or list item, and whether it is an item. A paragraph can span lines."""
    lines: list[str] = []
    for line in [*text.split("\n"), ""]:
        is_item = line.startswith(ITEM)
        line = strip_quote_marks(line).replace(APOSTROPHE, "'")
        # A line of templates alone parts two paragraphs, unless it interrupts a sentence.
        interrupts = TEMPLATE in line and bool(lines) and not ends_sentence(lines[-1].rstrip())
        if is_item or not (interrupts or line.replace(TEMPLATE, "").strip()):
            yield from ((part, False) for part in " ".join(lines).split(BREAK))
            lines = []
            if is_item:
                # A second marker is the colon that parts a term from its definition.
                yield from ((part, True) for part in re.split(f"[{BREAK}{ITEM}]", line))
        else:
            lines.append(line.replace(ITEM, ":"))


def _sentences(text: str, language: str) -> Iterator[_Sentence]:
    for block, is_item in _blocks(text):
        if block := tidy(block):
            if TEMPLATE in block:
                block = _FOOTNOTE.sub("", block).replace(TEMPLATE, HOLE)
            sentences = split_sentences(block.replace(HOLE, _HOLE_WORD), language)
            is_citation = is_item and bool(_CITATION.search(block[-MAX_SENTENCE_CHARACTERS:]))
            for number, sentence in enumerate(sentences, start=1):
                has_stop = number < len(sentences) or ends_sentence(sentence)
                yield _Sentence(sentence, is_item, number == 1, has_stop, is_citation)


def _sort_out(sentences: list[_Sentence]) -> Prose:
    # Some scripts have no full stop. Elsewhere a line without one is a heading or a caption in disguise.
    stops = [sentence.has_stop for sentence in sentences if not sentence.is_item]
    stop_expected = 2 * sum(stops) >= len(stops)
    prose = Prose([], Counter())
    for sentence in sentences:
        if fault := _fault(sentence, stop_expected):
            prose.dropped[fault] += 1
        else:
            prose.sentences.append(sentence.text)
    return prose


def _fault(sentence: _Sentence, stop_expected: bool) -> str | None:
    if sentence.is_citation:
        return "citation"
    text = sentence.text
    # A formula, a list or a template holds the rest of such a sentence.
    headless = sentence.is_first and text[0].islower() and text[0].title() != text[0]
    unfinished = not sentence.has_stop and (stop_expected or sentence.is_item or text[-1] in ":;,")
    if headless or unfinished or not any(map(str.isalpha, text)):
        return "fragment"
    if len(text) > MAX_SENTENCE_CHARACTERS:
        return "too_long"
    if _HOLE_WORD in text or _GAP.search(text):
        return "hole"
    return "markup" if _MARKUP.search(text) else None
