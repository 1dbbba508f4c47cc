"""Sicilian sentences normalised to `std` and tokenized, on one core. The argument is their number.

No library has these rules, so the peer is a script that applies them to each sentence in turn, and looks
words up in a dictionary. Its tokens must equal ours, and `ratio` is for tokenizing. `ratio_to_expressions`
is for both steps, against a script with one regular expression for each entry and none of `std`'s guards.
The text is all the real Sicilian in the reference data, and then the same with its long words altered,
so that no sentence is repeated and the vocabulary grows faster than that of real text.
"""

import gzip
import re
import time
import unicodedata
from functools import partial
from itertools import count, islice

import regex

from parlata.io.files import read_lines
from parlata.text.spelling import respell
from parlata.text.spelling_rules import steps_of
from support import shared

_SENTENCES = 100_000
_FILES = ("seed/scn_Latn.txt", "flores200/scn_Latn.dev", "mono/itdi2022.scn.txt")


def run(scratch, arguments):
    texts = list(islice(_sentences(), int(arguments[0]) if arguments else _SENTENCES))
    respell(["Loads the rules."], "scn", "tokenized")
    standard, standardising = _timed(respell, texts, "scn", "std")
    tokenized, tokenizing = _timed(respell, standard, "scn", "tokenized")
    looked_up, peer = _timed(_one_rule_at_a_time, standard, "tokenized", _looked_up)
    _, unguarded = _timed(_one_rule_at_a_time, texts, "std", _expressions)
    matched, matching = _timed(_one_rule_at_a_time, standard, "tokenized", _expressions)
    for expected in (looked_up, matched):
        assert tokenized == [" ".join(text.split()) for text in expected]
    return {
        "sentences": len(texts),
        "words": sum(len(text.split()) for text in texts),
        "distinct_words": len({word for text in texts for word in text.split()}),
        "std_seconds": round(standardising, 1),
        "seconds": round(tokenizing, 1),
        "baseline_seconds": round(peer, 1),
        "ratio_to_expressions": round((unguarded + matching) / (standardising + tokenizing), 2),
        "peer": "a script that looks each word up in the same tables",
        "ratio": round(peer / tokenizing, 2),
    }


def _timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def _sentences():
    real = [line for name in _FILES for line in read_lines(shared(f"data/{name}"))]
    with gzip.open(shared("data/wikimatrix/WikiMatrix.it-scn.tsv.gz"), "rt", encoding="utf-8") as mined:
        real += [line.rstrip("\n").split("\t")[2] for line in mined]
    yield from real
    for copy in count(1):
        yield from (re.sub(r"\b(\w{4})(?=\w{4})", r"\1" + "r" * copy, text) for text in real)


def _one_rule_at_a_time(texts, space, for_words):
    changes = [change for step in steps_of("scn", space) for change in _changes(step, for_words)]
    changed = []
    for text in texts:
        text = unicodedata.normalize("NFC", text)
        for change in changes:
            text = change(text)
        changed.append(text)
    return changed


def _looked_up(table):
    return [lambda text: " ".join([table.get(word, word) for word in text.split()])]


def _expressions(table):
    return [_sub(rf"{old}(?<!\S{old})(?!\S)", new) for old, new in table.items()]


def _changes(step, for_words):
    if standard := step.standardise:
        # Each expression starts with its word, which lets the matcher skip ahead.
        yield from (_sub(rf"(?i){old}(?<!\w{old})(?!\w)", new) for old, new in standard.words.items())
        for old, new in standard.parts.items():
            yield _sub(old.replace("^", r"\b").replace("$", r"\b"), new)
    if spared := step.lowercase_except:
        yield _sub(f"[^{spared}]+", lambda match: match[0].lower())
    elif spared is not None:
        yield str.lower
    accented = (step.strip_accents or "") + (step.strip_accents or "").upper()
    plain = {letter: unicodedata.normalize("NFD", letter)[0] for letter in accented}
    for old, new in (plain | (step.letters or {})).items():
        yield lambda text, old=old, new=new: text.replace(old, new)
    if step.words:
        yield from for_words(step.words)
    if step.phrases:
        yield lambda text: " ".join(text.split())
    for old, new in ((step.parts or {}) | (step.phrases or {})).items():
        yield partial(regex.compile(old).sub, new)


def _sub(pattern, new):
    return partial(re.compile(pattern).sub, new)
