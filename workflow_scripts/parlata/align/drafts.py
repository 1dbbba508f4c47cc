"""Set the aligner up for a shard, and draft the shard so that it can teach the others."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from parlata.align.cache import open_encoder
from parlata.align.link import write_links
from parlata.align.linked_text import linked_pairs
from parlata.align.monotonic.aligner import Aligner
from parlata.align.monotonic.encoding import PairEncoder
from parlata.align.monotonic.states import StateCache
from parlata.align.monotonic.word_vectors import WordVectors
from parlata.align.scale import Scale
from parlata.config.encoder import Thresholds
from parlata.io.files import read_json
from parlata.io.tables import FLAW, Languages, read_pairs, write_pairs
from parlata.lexicon.learning import word_pairs
from parlata.lexicon.lexicon import Lexicon
from parlata.sources.bitext import read_bitexts

_DRAFTED = Thresholds(confidence=0.7)


@contextmanager
def open_aligner(
    encoder: Path,
    scale: Path,
    cache: Path,
    languages: Languages,
    threads: int,
    lexicon: Lexicon | None = None,
) -> Iterator[Aligner]:
    with (
        open_encoder(encoder, cache, threads) as model,
        closing(sqlite3.connect(cache, timeout=60)) as database,
    ):
        paired = PairEncoder(StateCache(model, database), languages, Scale(**read_json(scale)))
        yield Aligner(WordVectors(encoder), paired, lexicon or Lexicon())


def others_lexicon(lexicon: Path | None, draft: Path | None) -> Lexicon:
    """The source's lexicon without one shard's draft, whose links would vouch for themselves."""
    learned = Lexicon.read(lexicon) if lexicon else Lexicon()
    return learned.without(word_pairs(read_pairs(draft))) if draft else learned


def draft_alignment(
    sentences: Path, encoder: Path, languages: Languages, thresholds: Thresholds, draft: Path, finished: Path
) -> None:
    """The sure links that a shard gives by itself, with no run of the encoder. They teach the others.

    If it has nothing to learn from them in turn, `finished` gets its whole alignment.
    """
    bitexts = list(read_bitexts(sentences))
    swept = Aligner(WordVectors(encoder)).sweep([bitext.sides for bitext in bitexts], [_DRAFTED, thresholds])
    write_links(finished, [links for _, links in swept.alignments] if swept.is_sure else [])
    pairs = (
        pair
        for bitext, (links, _) in zip(bitexts, swept.alignments, strict=True)
        for pair in linked_pairs(bitext, links, languages)
    )
    write_pairs(draft, languages, (pair for pair in pairs if not pair.extra[FLAW]), [FLAW])
