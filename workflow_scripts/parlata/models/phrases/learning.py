"""Learn a phrase-based model from pairs and from monolingual sentences."""

from collections.abc import Collection, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from parlata import ROOT
from parlata.io.files import read_json
from parlata.io.tables import Languages
from parlata.lexicon.parts import romanised
from parlata.models.phrases.language import LanguageModel
from parlata.models.phrases.linking import linked_pairs
from parlata.models.phrases.model import PhraseModel
from parlata.models.phrases.options import LONGEST_PATTERN, Proposer
from parlata.models.phrases.respelling import Respeller
from parlata.models.phrases.table import LinkedPair, PhraseTable
from parlata.models.phrases.tokens import first_word, is_word, tokenise
from parlata.runtime.progress import progress

WEIGHTS = ROOT / "resources/phrase_weights.json"
_RARE = 3
_COGNATE = 0.5  # The share of their letters that two linked words have alike.


def learn(
    corpora: Mapping[Languages, Sequence[tuple[str, str]]], sentences: Mapping[str, Collection[str]] = {}
) -> PhraseModel:
    """It translates both ways. `sentences` are by language."""
    tokenised = {
        pair: [(tokenise(one), tokenise(other)) for one, other in own] for pair, own in corpora.items()
    }
    languages = {}
    for code in dict.fromkeys(code for pair in corpora for code in pair):
        sides = (sides[pair.index(code)] for pair, own in tokenised.items() if code in pair for sides in own)
        distinct = {" ".join(tokens): tokens for tokens in (*sides, *map(tokenise, sentences.get(code, ())))}
        languages[code] = LanguageModel.learn(code, [*distinct.values()])
    proposers = {}
    for pair, own in progress(tokenised.items(), "Learning phrases"):
        ours, theirs = (languages[code] for code in pair)
        linked = linked_pairs([(ours.truecased(one), theirs.truecased(other)) for one, other in own])
        for one in linked:
            _lower_first_words(one, ours, theirs)
        tables = PhraseTable.both_ways(linked)
        slots = [
            LinkedPair([*map(ours.slot, x.source)], [*map(theirs.slot, x.target)], x.links) for x in linked
        ]
        patterns = PhraseTable.both_ways(slots, LONGEST_PATTERN)
        cognates = _cognates(linked)
        proposers[pair] = Proposer(ours, theirs, tables[0], patterns[0], Respeller.learn(cognates))
        proposers[pair[::-1]] = Proposer(
            theirs, ours, tables[1], patterns[1], Respeller.learn([one[::-1] for one in cognates])
        )
    return PhraseModel(proposers, read_json(WEIGHTS))


def _lower_first_words(pair: LinkedPair, ours: LanguageModel, theirs: LanguageModel) -> None:
    """A rare word at the start of a sentence is no name if what it is linked to is none."""
    for side, language in ((pair, ours), (pair.reversed(), theirs)):
        place = first_word(side.source)
        for i, j in side.links:
            if i == place and side.target[j].islower() and language.counts.get(side.source[i], 0) < _RARE:
                side.source[i] = side.source[i].lower()


def _cognates(pairs: Sequence[LinkedPair]) -> list[tuple[str, str]]:
    linked = {(pair.source[i].lower(), pair.target[j].lower()) for pair in pairs for i, j in pair.links}
    return sorted(
        words
        for words in linked
        if all(map(is_word, words)) and Levenshtein.normalized_similarity(*map(romanised, words)) >= _COGNATE
    )
