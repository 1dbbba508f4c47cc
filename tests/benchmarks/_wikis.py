"""Generate a Piedmontese and an Italian wiki in the proportions of the real ones.

pmswiki has 57,000 articles with an Italian counterpart, and the two sides have 3.6 million sentences. Most
of its articles are bots' stubs, and Panchenko (2026) mined 5,300 pairs from it. The text here is made of real
sentences, spliced in the middle so that none repeats. The other shares are guesses.
"""

import gzip
import random
import re
from itertools import chain, islice
from math import log

import dumps
from support import SHARED

ARTICLES = 57_000
_PARTNER_SENTENCES, _WRITTEN_SENTENCES = 57, 12  # The means, of lengths that are log-normal.
_STUB_SHARE, _BOTS, _STUB_SENTENCES = 0.85, 100, 5
_TRANSLATED_SHARE = 0.15  # Of the articles that people wrote. Each opens with a passage of
_TRUE, _LOOSE = 4, 3  # so many translations, and so many to which the Italian adds a clause.
_PLAIN = re.compile(r"[^\W\d_][\w ,'’-]+\.")


class Generator:
    def __init__(self):
        self._rng = random.Random(0)
        messages = (SHARED / "data/mediawiki/pms-ita-eng.tsv").read_text(encoding="utf-8").splitlines()
        columns = [messages[0].split("\t").index(code) for code in ("pms", "ita")]
        pairs = ([line.split("\t")[column] for column in columns] for line in messages[1:])
        ended = {tuple(f"{text.removesuffix('.')}." for text in pair) for pair in pairs}
        self._pairs = sorted(pair for pair in ended if all(map(_is_prose, pair)))
        with gzip.open(SHARED / "data/wikimatrix/WikiMatrix.it-scn.tsv.gz", "rt", encoding="utf-8") as rows:
            italian = [row.split("\t")[1] for row in rows]
        piedmontese = (SHARED / "data/mono/itdi2022.pms.txt").read_text(encoding="utf-8").splitlines()
        self._prose = [[s.split() for s in side if _is_prose(s)] for side in (piedmontese, italian)]
        self._bots = [self._rng.sample(self._pairs, _STUB_SENTENCES) for _ in range(_BOTS)]
        self.translations = set()  # Besides the bots'.

    def write(self, folder, count):
        """Write `count` pairs of articles, and return the keys of a source that reads them."""
        titles = [f"{self._name()} {number}" for number in range(1, count + 1)]
        articles = [self._articles() for _ in titles]
        for side, wiki in enumerate(("pmswiki", "itwiki")):
            pages = ((n + 1, titles[n], self._wikitext(pair[side])) for n, pair in enumerate(articles))
            streams = map(dumps.pack_stream, iter(lambda pages=pages: list(islice(pages, 100)), []))
            dumps.write_multistream(folder / f"{wiki}.xml.bz2", folder / f"{wiki}-index.txt.bz2", streams)
        links = [(number, "it", title) for number, title in enumerate(titles, start=1)]
        (folder / "langlinks.sql").write_bytes(dumps.langlinks(links))
        return {
            "dump": "pmswiki.xml.bz2",
            "langlinks": "langlinks.sql",
            "partner_dump": "itwiki.xml.bz2",
            "partner_index": "itwiki-index.txt.bz2",
        }

    def _articles(self):
        theirs = [self._spliced(1) for _ in range(self._length(_PARTNER_SENTENCES))]
        if self._rng.random() < _STUB_SHARE:
            (frames,) = self._rng.choices(self._bots, [1 / rank for rank in range(1, _BOTS + 1)])
            name, number = self._name(), self._rng.randrange(100, 9999)
            filled = [[f"{name}, {_clause(text)} ({number})." for text in frame] for frame in frames]
            return [ours for ours, _ in filled], [filled[0][1], *theirs]
        ours = [self._spliced(0) for _ in range(self._length(_WRITTEN_SENTENCES))]
        if self._rng.random() < _TRANSLATED_SHARE:
            true, loose = ([self._translation() for _ in range(count)] for count in (_TRUE, _LOOSE))
            self.translations.update(true)
            loose = [(own, f"{other[:-1]}, {_clause(self._spliced(1))}.") for own, other in loose]
            passage = self._rng.sample(true + loose, _TRUE + _LOOSE)
            return [own for own, _ in passage] + ours, [other for _, other in passage] + theirs
        return ours, theirs

    def _translation(self):
        first, second = self._rng.sample(self._pairs, 2)
        return tuple(f"{a[:-1]}, {_clause(b)}." for a, b in zip(first, second, strict=True))

    def _spliced(self, side):
        first, second = self._rng.sample(self._prose[side], 2)
        return " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :])

    def _length(self, mean):
        return min(round(self._rng.lognormvariate(log(mean) - 0.5, 1)) + 1, 1500)

    def _name(self):
        syllables = zip(self._rng.choices("bcdfglmnprstv", k=4), self._rng.choices("aeiou", k=4), strict=True)
        return "".join(chain.from_iterable(syllables)).title()

    def _wikitext(self, sentences):
        """An infobox, a link in each sentence, and a reference after each paragraph of four."""
        linked = [re.sub(r" (\w{6,}) ", r" [[\1]] ", sentence, count=1) for sentence in sentences]
        reference = "<ref>{{Cita web|url=https://example.org/page|titolo=Fonte|accesso=2026}}</ref>\n\n"
        paragraphs = (" ".join(linked[start : start + 4]) + reference for start in range(0, len(linked), 4))
        return "{{Infobox" + "".join(f"\n|campo{n} = {n}" for n in range(10)) + "}}\n" + "".join(paragraphs)


def _is_prose(text):
    return bool(_PLAIN.fullmatch(text)) and text[0].isupper() and 5 <= len(text.split()) <= 50


def _clause(sentence):
    return sentence[0].lower() + sentence[1:-1]
