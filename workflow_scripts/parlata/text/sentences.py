"""Split running text into sentences, in any script. A language needs no pack."""

from collections.abc import Iterable

import regex

from parlata.text.abbreviations import is_common_word, stop_ends_sentence
from parlata.text.stops import END

# An apostrophe before the first letter is an elision as often as a quotation mark; either may open.
_OPENING = regex.compile(
    r"(?V1) ?(?P<marks>(?:[\p{Pd}\p{Ps}\p{Pi}\p{Pf}\p{Sc}\p{Cf}\"'ʻʼꞌ¿¡*•†¶༄༅] ?)*+)"
    r"(?:(?P<caseless>[\p{Lo}\p{Georgian}])|(?P<digit>\d)"
    # The capital may follow a prefix: iPhone, uJohane, 's Morgens.
    r"|(?P<capital>[\p{Lu}\p{Lt}]|\p{Ll}{1,2}\p{Lu}|(?<=['’])[nst] \p{Lu})|(?P<small>\p{L}))"
)
_POLYTONIC = regex.compile(r"[\u1f00-\u1fff]")  # Editions of such Greek open sentences in lower case.
_ENUMERATOR = regex.compile(r"\W*(?:\d{1,3}(?:\.\d+)*|[IVX]+|\p{L})")
_TRAILING_ASIDE = regex.compile(r" ?[(（][^().!?。]{1,40}[)）]")
_LONGEST_ASIDE = 120
_NEARBY = 500  # Characters.
_LONGEST_END = 60  # A stop with its closing marks and references.
_QUOTATION = regex.compile(
    r"«[^«»]{1,200}»|„[^„“”]{1,200}[“”]|“[^„“”]{1,200}”|「[^「」]{1,200}」|『[^『』]{1,200}』|《[^《》]{1,200}》"
    r"|(?<!\S)»\w[^«»]{1,200}«|(?<![^ (:])\"[^ \"][^\"]{1,200}(?<! )\""
)
_QUOTES = regex.compile(r"[\p{Quotation_Mark}》]")
_INTRODUCED = regex.compile(r"(?r)[:：,，、] ?\p{Quotation_Mark}.*")
_SPEAKER = regex.compile(r"(?:I|\p{Lu}\w\w+)(?: \p{Ll}\w+){1,2}[.,;]")  # "Why?" Anna asked.
# A Japanese particle, or a short Chinese clause with a verb of speech.
_SPEAKER_UNSPACED = regex.compile(r"[とっなのがをはにでも]|\p{L}{0,15}[说說道问問答喊叫称稱]\p{L}{0,2}[。，]")
_FEW_WORDS = regex.compile(r"(?:[\p{L}\p{M}]{1,12}+\b ?){1,3}+\p{Sentence_Terminal}")
_QUOTATIVE = regex.compile(r"[ཞཅ]ེས་|이?라고|하고 |ဟု")  # These tie what was said to the verb after it.
_GOES_ON = regex.compile(r"[^\p{L}\p{N}\p{Sentence_Terminal}]*+[\p{L}\p{N}]")
# The Tibetan shad also ends a clause, after these particles, and each short item of a list.
_TIBETAN_CLAUSE = regex.compile(
    r"(?r)(?:་(?:དང|ན|ནི|ནས|ལ|ལས|སུ|དུ|ཏུ|[པབ]ར?|[ཞཅཤ]ིང|སྟེ|ཏེ|དེ|མོད|ཀྱང|ཡང|ནའང|ཟད|རུང|ཚེ|སྐབས|རྗེས"
    r"|དོན|རྒྱུར|ནང|བརྟེན|འདིར|ལྟར|བཅས|ཉིན|རིང|འོག|ཐོག)་?"
    r"|(?:^|[།-༒] )[^་]*(?:་[^་]*){0,2})"
)
_NO_SPACE_AFTER = regex.compile(r"(?r)[。｡！？][\p{Pe}\p{Pf}\"]*")


def ends_sentence(text: str) -> bool:
    """Whether the text closes with a sentence's final punctuation."""
    return any(end.end() == len(text) for end in END.finditer(text, max(0, len(text) - _LONGEST_END)))


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences of one tidy paragraph, in order. Between two of them it has one space, or nothing."""
    cuts = [0]
    for end in END.finditer(text):
        if _is_boundary(text, cuts[-1], end, language):
            cuts.append(end.end())
    if len(cuts) > 1:
        cuts = _outside_quotations(text, cuts)
    return [text[a:b].removeprefix(" ") for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True) if a < b]


def join_sentences(sentences: Iterable[str]) -> str:
    """A paragraph, with a space after each stop but the wide ones of Chinese and Japanese."""
    return "".join(text if _NO_SPACE_AFTER.match(text) else f"{text} " for text in sentences).rstrip(" ")


def _is_boundary(text: str, start: int, end: regex.Match[str], language: str) -> bool:
    opening = _OPENING.match(text, end.end())
    if not opening or not (end["own"] or opening[0].startswith(" ")):
        return False
    start += text[start] == " "
    unmarked = bool(opening["caseless"] or opening["small"])  # No capital says that a sentence starts.
    if _inside_brackets(text, start, end.start() if unmarked else end.end()):
        return False
    if _TRAILING_ASIDE.fullmatch(text, end.end()) or _QUOTATIVE.match(text, opening.end("marks")):
        return False
    if opening["small"] and not end["own"] and not _opens_in_lower_case(text, end.start()):
        return False
    if _QUOTES.search(end["closers"]) and not opening["marks"]:
        return _ends_with_quotation(text, start, end, opening.end("marks"), unmarked)
    if end["own"]:
        return not ("\u0f00" <= end[0][0] <= "\u0fff" and _TIBETAN_CLAUSE.match(text, start, end.start()))
    if end[0] != ".":
        # A title that ends in "!" is often followed by its year in brackets.
        is_title = opening["digit"] and opening["marks"].startswith("(")
        return not is_title and not (unmarked and end["stop"].endswith(("…", "...")))
    if _ENUMERATOR.fullmatch(text, start, end.start()):
        return False
    return stop_ends_sentence(text, start, end.start(), opening.end("marks"), language)


def _opens_in_lower_case(text: str, stop: int) -> bool:
    return (
        bool(_POLYTONIC.search(text, max(0, stop - 30), stop))
        or text[max(0, stop - _NEARBY) : stop + _NEARBY].islower()
    )


def _ends_with_quotation(
    text: str, start: int, end: regex.Match[str], following: int, unmarked: bool
) -> bool:
    """Whether the word after a quotation's stop opens a sentence, or goes on to say who spoke."""
    is_question_or_cry = end["stop"][-1] in "!?;؟！？…"
    if not unmarked:
        return not (is_question_or_cry and _SPEAKER.match(text, following)) or is_common_word(text, following)
    if _INTRODUCED.match(text, max(start, end.start() - _NEARBY), end.start()):
        return True
    if following == end.end():  # The script has no spaces.
        opened_inside = _QUOTES.search(text, start + 1, end.start())
        return not opened_inside and not _SPEAKER_UNSPACED.match(text, following)
    return not is_question_or_cry and not _FEW_WORDS.match(text, following)


def _inside_brackets(text: str, start: int, position: int) -> bool:
    """Whether a short aside that began inside this sentence is still open."""
    for left, right in ("()", "（）"):
        opened = text.rfind(left, max(start + 1, position - _LONGEST_ASIDE), position)
        if opened >= 0 and text.find(right, opened, opened + _LONGEST_ASIDE) >= position:
            return True
    return False


def _outside_quotations(text: str, cuts: list[int]) -> list[int]:
    """The cuts, less those inside a short quotation that its sentence goes on after."""
    kept = set(cuts)
    for quotation in _QUOTATION.finditer(text):
        rest = _GOES_ON.match(text, quotation.end())
        if rest and kept.isdisjoint(range(*rest.span())) and not END.search(text, *rest.span()):
            kept.difference_update(range(quotation.start() + 1, quotation.end()))
    return sorted(kept)
