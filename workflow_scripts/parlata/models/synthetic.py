"""Choose the back-translated pairs that a stage trains on."""

from pathlib import Path

import regex
from rapidfuzz.distance import Indel

from parlata.config.stage_data import Selection
from parlata.corpus.training import Gate
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, pair_sorter, read_pairs
from parlata.runtime.progress import progress
from parlata.text.keys import folded
from parlata.text.languages import language
from parlata.text.words import split_tokens

_LONG_WORD = regex.compile(r"\p{L}{3,}")


def select_synthetic(
    shards: list[Path],
    direction: Languages,
    select: Selection,
    held_out: list[Path],
    held_out_names: list[str],
    documents: list[Path],
    train: Path,
    removed: Path,
    notes: Path,
) -> None:
    """Go through the pairs in the order of their scores, until enough have passed."""
    pairs = [pair for shard in shards for pair in read_pairs(shard)]
    pairs.sort(key=lambda pair: (pair.score, pair.id), reverse=bool(select.worst))
    wanted = select.best or select.worst or len(pairs)
    gate, noted = Gate(held_out, held_out_names, documents), Notes()
    sources: set[str] = set()
    with pair_sorter(train, removed, direction, ["source"], noted) as sort:
        for pair in progress(pairs, "Selecting", unit=" pairs"):
            reason = "not_selected" if len(sources) == wanted else fault(pair, direction, select)
            reason = reason or ("duplicate" if folded(pair.text) in sources else None)
            objection = (
                (reason, "") if reason else gate.objection(pair.texts, pair.document, pair.extra["source"])
            )
            sort(pair, objection)
            if not objection:
                sources.add(folded(pair.text))
    if not pairs:
        noted.warnings.append(f"There is no monolingual {direction[1]} text to back-translate.")
    noted.write(notes)


def fault(pair: Pair, direction: Languages, select: Selection) -> str | None:
    fewer, more = sorted(len(split_tokens(text)) for text in pair.texts)
    if not fewer:
        return "empty"
    if "<unk>" in pair.text + pair.partner_text:
        return "unknown_token"
    if fewer < select.min_words:
        return "too_short"
    if more > select.max_length_ratio * fewer:
        return "length_ratio"
    if Indel.normalized_similarity(*map(str.lower, pair.texts)) >= select.max_similarity:
        return "copy"
    if select.check_endings and any(map(_has_foreign_endings, pair.texts, direction)):
        return "foreign_endings"
    return None


def _has_foreign_endings(text: str, code: str) -> bool:
    """One such word may be a name, if the language's own endings are there too."""
    words, pack = _LONG_WORD.findall(text.lower()), language(code)
    foreign, own = (
        sum(word.endswith(endings) for word in words) for endings in (pack.foreign_endings, pack.own_endings)
    )
    return foreign > min(1, own)
