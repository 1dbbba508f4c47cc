"""A recipe's vocabulary: learned from the corpus, or its base's with what that lacks."""

import logging
from pathlib import Path

from pydantic import BaseModel

from parlata.config.bases import Base, Pretrained, Scratch
from parlata.io.files import read_json, write_json
from parlata.io.tables import read_table
from parlata.models.known_words import save_words
from parlata.models.lemmas import Lemmas
from parlata.models.lexicon import read_words
from parlata.models.subwords import MARKS, learn_tokenizer, vocabulary_size
from parlata.models.vocabulary import RECORD, Conventions
from parlata.text.languages import language
from parlata.text.scripts import writing_system
from parlata.text.spelling import Space, respell

log = logging.getLogger(__name__)
_SAMPLE = 2000  # Lines that show a language's script.


class VocabularySettings(BaseModel):
    base: Base
    language: str  # The entry's own.
    spelling: dict[str, Space]  # For each language of the model.


def prepare_vocabulary(
    start: VocabularySettings,
    tables: list[Path],
    folder: Path,
    mono: Path | None = None,
    located: Path | None = None,
    words: Path | None = None,
    lemmas: Path | None = None,
) -> None:
    """The tokenizer, and the beginning of the model's record."""
    texts: dict[str, list[str]] = {code: [] for code in start.spelling}
    for row in (row for table in tables for row in read_table(table)):
        for code in texts.keys() & row.keys():
            texts[code].append(row[code])
    for row in read_table(mono) if mono else ():
        texts.get(row["language"], []).append(row["text"])
    texts = {code: respell(lines, code, start.spelling[code]) for code, lines in texts.items()}
    everything = [text for lines in texts.values() for text in lines]
    scripts = {code: writing_system(lines[:: 1 + len(lines) // _SAMPLE]) for code, lines in texts.items()}

    if isinstance(start.base, Pretrained) and located:
        # It imports torch, which would take most of a small vocabulary's time.
        from parlata.models.pretrained import base_folder, extend_tokenizer

        found = read_json(located)
        letters = {*MARKS}.union(*everything)
        letters |= {other for letter in letters for other in letter.upper() + letter.lower()}
        record = extend_tokenizer(base_folder(located), start.base.prefix, scripts, letters, folder)
        record["base"] = {key: found[key] for key in ("name", "revision", "licence")}
        log.info("Added the tokens %(added_tokens)s and the characters %(added_characters)s", record)
    elif isinstance(start.base, Scratch):
        size = start.base.vocabulary or vocabulary_size(everything)
        if words:
            listed = respell(read_words(words), start.language, start.spelling[start.language])
            everything += dict.fromkeys(listed)
        tokens = {code: language(code).token_in(script) for code, script in scripts.items()}
        tokenizer = learn_tokenizer(everything, [*tokens.values()], size)
        tokenizer.save_pretrained(folder)
        save_words(folder, texts)
        if lemmas:
            Lemmas.of_table(lemmas, start.language, texts[start.language]).save(folder)
        record = Conventions(tokens=tokens).model_dump()
        record |= {"base": None, "added_tokens": [], "added_characters": [], "vocabulary": len(tokenizer)}
        record["shape"] = start.base.plain()
    write_json(folder / RECORD, record | {"spelling": start.spelling})
