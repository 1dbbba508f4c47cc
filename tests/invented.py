"""Seeded text in two invented languages, where each word has one translation."""

import random

from parlata.io.tables import Pair

LANGUAGES = ("uno", "duo")


def _words(seed, consonants):
    chance = random.Random(seed)
    made = (
        "".join(chance.choice(consonants) + chance.choice("aeiou") for _ in range(chance.randint(2, 4)))
        for _ in range(3000)
    )
    return list(dict.fromkeys(made))[:2000]


WORDS, TRANSLATIONS = _words(1, "bdlmnrs"), _words(2, "fgkptvz")


def sentence(words):
    return " ".join(words).capitalize() + "."


def pairs(count, seed=0, documents=0, lengths=(6, 14), vocabulary=2000):
    chance = random.Random(seed)
    made = []
    for number in range(count):
        chosen = chance.choices(range(vocabulary), k=chance.randint(*lengths))
        texts = (sentence(words[index] for index in chosen) for words in (WORDS, TRANSLATIONS))
        document = f"book {seed}.{number * documents // count}" if documents else ""
        made.append(Pair(*texts, document, str(number)))
    return made


def save(path, made):
    """As a user's table."""
    rows = [(*LANGUAGES, "document"), *((*pair.texts, pair.document) for pair in made)]
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return str(path)
