"""The job that learns a recipe's phrases."""

import json
import logging
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from parlata.errors import ParlataError
from parlata.io.files import file_digest, short_digest
from parlata.io.tables import Languages, read_pairs, table_languages
from parlata.models.data.sample import fixed_sample, sentences_in
from parlata.models.phrases.learning import learn
from parlata.models.phrases.tokens import tokenise
from parlata.planning.models import PhraseCorpus
from parlata.text.spelling import Space, respell

log = logging.getLogger(__name__)
_MOST_TOKENS = 200  # Linking words takes the square of a pair's length.


def learn_phrases(
    tables: list[Path],
    corpora: list[PhraseCorpus],
    monolingual: int,
    spelling: dict[str, Space],
    code: str,
    folder: Path,
    mono: Path | None = None,
) -> None:
    """Each table has its entry in `corpora`."""
    counts: list[dict[str, Any]] = []
    pairs: dict[Languages, dict[tuple[str, str], None]] = defaultdict(dict)
    for table, corpus in zip(tables, corpora, strict=True):
        languages = table_languages(table)
        sides = zip(*_pairs(table, corpus, counts), strict=True)
        spelled = (respell(side, one, spelling[one]) for side, one in zip(sides, languages, strict=False))
        pairs[languages] |= dict.fromkeys(zip(*spelled, strict=True))
    texts = {pair: [*own] for pair, own in pairs.items() if own}
    if not texts:
        raise ParlataError(
            f"{', '.join(map(str, tables))} has no pair to learn phrases from, "
            f"of up to {_MOST_TOKENS} words and a weight above 0."
        )
    sentences, unpaired = {}, []
    for one, space in spelling.items():
        rows = sentences_in(mono, one, monolingual) if mono else []
        sentences[one] = respell([row["text"] for row in rows], one, space)
        for source, count in Counter(row["source"] for row in rows).items():
            unpaired.append({"language": one, "source": source, "sentences": count})
    for counted in (*counts, *unpaired):
        log.info("Data: %s", counted)

    model = learn(texts, sentences)
    read = [*tables, mono] if mono and unpaired else tables
    about = {
        "key": short_digest(code, json.dumps([[*texts.items()], sentences, model.weights])),
        "method": code,
        "spelling": spelling,
        "tables": {str(table): file_digest(table) for table in read},
        "data": counts,
        "monolingual": unpaired,
        **{key: sum(count[key] for count in counts) for key in ("pairs", "too_long", "over_limit")},
        "entries": sum(len(proposer.table.targets) for proposer in model.proposers.values()),
        "curve": [],
    }
    model.write(folder, about)


def _pairs(table: Path, corpus: PhraseCorpus, counts: list[dict[str, Any]]) -> list[tuple[str, ...]]:
    """Each source is counted in both directions, as a stage's is."""
    rows = [(pair.extra["source"], *pair.texts) for pair in read_pairs(table)]
    rows = [row for row in rows if row[0] not in corpus.without]
    sampled = fixed_sample(rows, corpus.limit, lambda row: row[1:])
    kept = [row for row in sampled if all(len(tokenise(text)) <= _MOST_TOKENS for text in row[1:])]
    offered, taken, used = (Counter(row[0] for row in own) for own in (rows, sampled, kept))
    languages = table_languages(table)
    counts += (
        {"type": "parallel", "direction": "-".join(direction), "source": source, "weight": 1}
        | {"pairs": used[source], "too_long": taken[source] - used[source]}
        | {"over_limit": offered[source] - taken[source]}
        for direction in (languages, languages[::-1])
        for source in offered
    )
    return [row[1:] for row in kept]
