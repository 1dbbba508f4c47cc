"""Invented languages, which share no word and which no encoder knows."""

import random
from pathlib import Path

import pytest

import invented
from parlata.align.drafts import draft_alignment, others_lexicon
from parlata.align.link import read_links
from parlata.align.monotonic.aligner import Aligner
from parlata.align.monotonic.word_vectors import WordVectors
from parlata.align.translations import align_translations
from parlata.config.encoder import Thresholds
from parlata.io.notes import Notes
from parlata.io.tables import read_pairs, write_pairs
from parlata.lexicon.learning import learn_lexicon, word_pairs
from parlata.lexicon.lexicon import Lexicon
from parlata.sources.bitext import Bitext, Sentence, write_bitexts
from parlata.sources.formats import odt
from parlata.sources.running_text import bilingual_sentences
from support import shared

NO_VECTORS = WordVectors(Path("no such encoder"))


def document(count, seed=0, lengths=(4, 24), changed=0.15):
    """Some sentences are left out or joined, on either side. Also its right links."""
    rng, pairs = random.Random(seed), iter(invented.pairs(count, seed, lengths=lengths, vocabulary=400))
    sides, links = ([], []), set()
    for pair in pairs:
        texts, change = [[text] for text in pair.texts], rng.random() / changed
        if change < 0.4:
            texts[rng.randrange(2)] = []
        elif change < 1 and (second := next(pairs, None)):
            texts = [[*side, text] for side, text in zip(texts, second.texts, strict=True)]
            joined = rng.randrange(2)
            texts[joined] = [" ".join(texts[joined])]
        if all(texts):
            links.add(
                tuple(range(len(side), len(side) + len(new)) for side, new in zip(sides, texts, strict=True))
            )
        for side, new in zip(sides, texts, strict=True):
            side += [Sentence(text, "", "") for text in new]
    return sides, links


def accuracy(documents, lexicon=None):
    aligner = Aligner(NO_VECTORS, lexicon=lexicon or Lexicon())
    found = aligner.align([sides for sides, _ in documents], Thresholds())
    right = sum(link[:2] in gold for links, (_, gold) in zip(found, documents, strict=True) for link in links)
    return 2 * right / (sum(map(len, found)) + sum(len(gold) for _, gold in documents))


def test_the_aligner_teaches_itself_an_unknown_language():
    assert accuracy([document(250)]) > 0.98


def test_long_front_matter_is_passed_over():
    (ours, theirs), links = document(200)
    preface = document(300, seed=1)[0][1]
    moved = {(one, range(other.start + len(preface), other.stop + len(preface))) for one, other in links}
    assert accuracy([((ours, preface + theirs), moved)]) > 0.97


@pytest.mark.parametrize("count", [8, 40, 120])
def test_unrelated_texts_do_not_teach_themselves_a_match(count):
    documents = [(document(count, seed)[0][0], document(count, seed + 9)[0][1]) for seed in range(3)]
    assert Aligner(NO_VECTORS).align(documents, Thresholds()) == [[], [], []]


# Sentences of one length, so that only their words can tell them apart.
FLAT = document(15, seed=5, lengths=(10, 10), changed=0.4)


def test_a_short_document_gains_from_the_others():
    assert accuracy([FLAT]) < 0.8
    assert accuracy([FLAT, document(250)]) > 0.98
    found = Aligner(NO_VECTORS).align([FLAT[0], document(250)[0]], Thresholds())[0]
    assert {link[:2] for link in found} == FLAT[1]


def test_a_dictionary_is_enough():
    entries = [([ours], [theirs]) for ours, theirs in zip(invented.WORDS, invented.TRANSLATIONS, strict=True)]
    assert accuracy([FLAT], Lexicon().learn(entries[::2])) == 1


def test_a_shard_is_taught_by_the_other_drafts_and_not_by_its_own(tmp_path):
    drafts = {tmp_path / f"{seed}.tsv": invented.pairs(30, seed) for seed in (1, 2)}
    for path, pairs in drafts.items():
        write_pairs(path, invented.LANGUAGES, pairs)
    learn_lexicon(list(drafts), invented.LANGUAGES, tmp_path / "lexicon.npz", trusted=[])
    own, other = drafts
    lexicon = others_lexicon(tmp_path / "lexicon.npz", own)
    assert len(lexicon.pairs) == 30
    assert not len(lexicon.without(word_pairs(drafts[other])).pairs)


def marked(mark):
    """A short text, with a mark on the sentences of each link. A sentence with no translation has its own."""
    sides, links = document(30, seed=5, lengths=(7, 13), changed=0.4)
    for side, sentences in enumerate(sides):
        for index, sentence in enumerate(sentences):
            place = sum(link[side].start <= index for link in links)
            is_linked = any(index in link[side] for link in links)
            sentences[index] = sentence._replace(**mark(3 * place + (0 if is_linked else 1 + side), side))
    return sides, links


def test_verse_numbers_or_times_decide_where_the_words_cannot():
    """The numbers start again in each chapter, and only one side prints the chapter."""
    assert accuracy([marked(lambda place, side: {})]) < 0.8
    assert (
        accuracy([marked(lambda place, side: {"number": f"{place // 45}:" * side + str(place % 45)})]) > 0.9
    )
    assert accuracy([marked(lambda place, side: {"times": (4 * place + side / 4, 4 * place + 3)})]) > 0.9


def test_numbers_that_disagree_throughout_yield_to_the_words():
    (ours, theirs), links = document(150, changed=1e-9)
    sides = [
        [x._replace(number=str(n + shift)) for n, x in enumerate(side)]
        for shift, side in enumerate((ours, theirs))
    ]
    assert accuracy([(sides, links)]) > 0.97


def test_a_verse_stays_whole_where_no_word_is_known():
    """Its two sentences are of one length, so nothing shows whether the translation keeps their order."""
    verses = [invented.pairs(2, seed, lengths=(3 + seed * 5 % 13,) * 2) for seed in range(14)]
    sides = [
        [
            Sentence(pair.texts[side], "", "", number=str(n))
            for n, verse in enumerate(verses)
            for pair in verse
        ]
        for side in (0, 1)
    ]
    assert accuracy([(sides, {(range(2 * n, 2 * n + 2),) * 2 for n in range(14)})]) == 1


def test_lines_that_are_each_a_paragraph_are_joined_as_readily_as_any():
    sides, _ = document(40)
    as_lines = [[sentence._replace(opens_paragraph=True) for sentence in side] for side in sides]
    plain, lined = (Aligner(NO_VECTORS).align([each], Thresholds())[0] for each in (sides, as_lines))
    assert [link[:2] for link in lined] == [link[:2] for link in plain]
    assert [link.probability for link in lined] == pytest.approx(
        [link.probability for link in plain], abs=0.02
    )


def test_turns_hold_behind_a_preface_and_between_rubrics():
    paragraphs = list(odt.read_text(shared("data/formats/pali_precepts.odt"), Notes()))
    ours, theirs = bilingual_sentences(paragraphs, ("pli", "hun"), None, "precepts", Notes())
    [links] = Aligner(NO_VECTORS).align([(ours, theirs)], Thresholds())
    assert len(links) >= 13
    assert all(ours[x.ours.start].number == theirs[x.theirs.start].number != "" for x in links)
    assert not [x for x in ours if "http" in x.text or "@" in x.text]


def test_a_draft_that_leaves_no_doubt_is_the_alignment(tmp_path):
    ours = [pair.text for pair in invented.pairs(150, vocabulary=400)]
    pairs = [(text, text.replace("u", "o")) for text in ours]
    hard = document(150)[0]
    easy = tuple([Sentence(pair[side], "", "") for pair in pairs] for side in (0, 1))
    files = {name: tmp_path / name for name in ("sentences", "encoder", "finished")}
    given = {**files, "languages": invented.LANGUAGES, "thresholds": Thresholds()}
    for sides, is_finished in ((hard, False), (easy, True)):
        write_bitexts(files["sentences"], [Bitext("book", ("line", "line"), sides)])
        draft_alignment(**given, draft=tmp_path / "draft")
        assert bool(read_links(files["finished"])) == is_finished
        learn_lexicon([tmp_path / "draft"], invented.LANGUAGES, tmp_path / "lexicon", [], [files["finished"]])
        assert bool(len(Lexicon.read(tmp_path / "lexicon").pairs)) != is_finished
    Notes().write(tmp_path / "reading")
    others = {name: tmp_path / name for name in ("reading", "scale", "cache", "links", "mono", "notes")}
    align_translations(**given, **others, threads=1)  # There is no encoder for it to open.
    assert [pair.texts for pair in read_pairs(others["links"])] == pairs
