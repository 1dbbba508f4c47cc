"""Translate and score with a finished model of any kind."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from parlata.errors import ParlataError
from parlata.io.files import read_json, write_lines
from parlata.io.tables import Languages, read_sources
from parlata.models.loading import loading
from parlata.models.phrases import PHRASES
from parlata.models.protection import ProtectedLine, numbers_lost, with_exclamation, without_exclamation
from parlata.models.vocabulary import RECORD
from parlata.runtime.progress import progress
from parlata.text.sentences import join_sentences, split_sentences
from parlata.text.spelling import respell
from parlata.text.tidy import tidy

if TYPE_CHECKING:
    from parlata.models.network_decoder import NetworkDecoder
    from parlata.models.phrases.model import PhraseModel

log = logging.getLogger(__name__)
SYSTEMS = ("both", "phrases", "network")  # With both, the network ranks the phrases' translations.
_RANKED_AT_ONCE = 200  # Sentences. Each has dozens of guesses to hold.


class Decoder:
    """A model has a network, or phrases, or both."""

    def __init__(self, folder: Path, threads: int) -> None:
        if not folder.is_dir():
            raise ParlataError(f"{folder} is not a folder. Models are in results/LANGUAGE/models/.")
        has_network, has_phrases = ((folder / name).is_dir() for name in ("ctranslate2", PHRASES))
        if not (folder / RECORD).exists() or not (has_network or has_phrases):
            raise ParlataError(
                f"{folder} is not a finished model: it lacks {RECORD}, or both ctranslate2/ and {PHRASES}/."
            )
        with loading(folder):
            record = read_json(folder / RECORD)
        self._spelling, self._is_pretrained = record.get("spelling", {}), bool(record.get("base"))
        self.network = _network(folder, threads) if has_network else None
        self.phrases = _phrase_model(folder / PHRASES) if has_phrases else None
        self.systems = {
            name: own["chosen"] for name, own in record.get("systems", {}).items()
        }  # By direction.

    def translate(self, lines: Sequence[str], direction: Languages, beam: int) -> list[str]:
        """One line for each line, with its addresses, numbers, tags and the like unchanged."""
        self._check(direction)
        tidied = list(map(tidy, lines))
        lacking = set(self.lacking([*tidied, *map(str.lower, tidied)], direction[0]))
        if letters := sorted(one for one in lacking if one.isalpha() and one.lower() in lacking):
            log.warning("Words with letters that the model lacks are copied: %s", " ".join(letters[:20]))
        is_name = partial(self._is_name, language=direction[0])
        protected = [ProtectedLine(line, lacking, is_name) for line in tidied]
        outputs = self._translate_plain([line.text for line in protected], direction, beam)
        return [tidy(line.restore(output)) for line, output in zip(protected, outputs, strict=True)]

    def score(self, sources: Sequence[str], targets: Sequence[str], direction: Languages) -> list[float]:
        """For each target, given its source; lower is better.

        A network gives the negative log-probability for a token. Phrases give the share of the letters in
        which their own translation differs.
        """
        wanted = self.spelled(targets, direction[1])
        if self.network:
            log_ps = self.network.log_ps(self.spelled(sources, direction[0]), wanted, direction)
            return [-sum(own) / len(own) for own in log_ps]
        return list(map(Levenshtein.normalized_distance, self.translate(sources, direction, 1), wanted))

    def lacking(self, texts: Sequence[str], language: str) -> Counter[str]:
        """The characters of these texts that the model cannot read."""
        if self.network:
            return self.network.vocabulary.lacking(texts, language)
        assert self.phrases
        known = self.phrases.languages[language].letters
        return Counter(
            one for one in "".join(self.spelled(texts, language)) if one.isalpha() and one not in known
        )

    def _check(self, direction: Languages) -> None:
        """An unknown language is an error, even with no text."""
        if self.network:
            for code in direction:
                self.network.vocabulary.openings((code, code))
        elif self.phrases:
            self.phrases.translator(direction)

    def _is_name(self, word: str, language: str) -> bool:
        if self.phrases and language in self.phrases.languages:
            return self.phrases.languages[language].is_name(word)
        return bool(self.network and self.network.words and self.network.words.is_name(word, language))

    def spelled(self, texts: Sequence[str], language: str) -> list[str]:
        return respell(texts, language, self._spelling.get(language, "raw"))

    def _translate_plain(self, lines: list[str], direction: Languages, beam: int) -> list[str]:
        """Networks drop all but a line's first sentence, so each goes alone."""
        sentences = [split_sentences(line, direction[0]) for line in lines]
        spelled = self.spelled([one for line in sentences for one in line], direction[0])
        shown = spelled if self._is_pretrained else list(map(without_exclamation, spelled))
        outputs = self._translate_sentences(shown, direction, beam)
        translated = iter(outputs) if self._is_pretrained else map(with_exclamation, outputs, spelled)
        return [tidy(join_sentences(islice(translated, len(line)))) for line in sentences]

    def _translate_sentences(self, sentences: list[str], direction: Languages, beam: int) -> list[str]:
        has_phrases = self.phrases and direction in self.phrases.proposers
        system = self.systems.get("-".join(direction), "both") if has_phrases else "network"
        if not self.network or system == "phrases":
            assert self.phrases
            return self.phrases.translate(progress(sentences, "Translating"), direction, beam)
        parts = [list(self.network.parts(sentence, direction)) for sentence in sentences]
        if self.phrases and system == "both":
            scorer = partial(self.network.log_ps, direction=direction)
            starts = progress(range(0, len(parts), _RANKED_AT_ONCE), "Translating")
            chunks = (parts[start : start + _RANKED_AT_ONCE] for start in starts)
            return [
                one for chunk in chunks for one in self.phrases.translate_with(scorer, chunk, direction, beam)
            ]
        flat = [part for sentence in parts for part in sentence]
        guesses = self.network.guesses(flat, direction, beam)
        # The best guess of those that keep most of the numbers.
        outputs = (min(own, key=partial(numbers_lost, text)) for text, own in zip(flat, guesses, strict=True))
        return [join_sentences(islice(outputs, len(sentence))) for sentence in parts]


def _network(folder: Path, threads: int) -> "NetworkDecoder":
    from parlata.models.network_decoder import NetworkDecoder  # Each kind's libraries take a second to load.

    return NetworkDecoder(folder, threads)


def _phrase_model(folder: Path) -> "PhraseModel":
    from parlata.models.phrases.model import PhraseModel

    with loading(folder):
        return PhraseModel.read(folder)


def translate_test_set(
    model: Path, table: Path, direction: Languages, beam: int, threads: int, translations: Path
) -> None:
    sources = read_sources(table, direction)
    write_lines(translations, Decoder(model, threads).translate(sources, direction, beam))
