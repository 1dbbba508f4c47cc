"""Learn a source's lexicon, for all of its shards to share."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from pathlib import Path

from parlata.io.files import read_json
from parlata.io.tables import Languages, Pair, read_pairs
from parlata.lexicon.lexicon import Lexicon, words_of
from parlata.lexicon.links import WordPair

_MOST_DRAFTED = 10_000  # Pairs. More would add little but time.


def learn_lexicon(
    drafts: list[Path],
    languages: Languages,
    lexicon: Path,
    trusted: list[Path],
    finished: Sequence[Path] = (),
) -> None:
    """From the entry's `trusted` pairs, and from the sure links of each shard's first alignment.

    It is left empty if every draft is `finished`, since no shard will read it.
    """
    if finished and all(map(read_json, finished)):
        drafts = trusted = []
    drafted = (pair for path in drafts for pair in read_pairs(path, languages))
    sample = nsmallest(_MOST_DRAFTED, drafted, key=lambda pair: pair.id)
    learned = Lexicon().learn(word_pairs(pair for path in trusted for pair in read_pairs(path, languages)))
    learned.learn(word_pairs(sample)).write(lexicon)


def word_pairs(pairs: Iterable[Pair]) -> Iterator[WordPair]:
    return ((words_of(ours), words_of(theirs)) for ours, theirs in (pair.texts for pair in pairs))
