import random
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import invented
from parlata import ROOT
from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.io.tables import Pair, write_pairs
from parlata.models.card import without_phrases
from parlata.models.decoder import Decoder
from parlata.models.phrases.learning import learn
from parlata.models.phrases.linking import linked_pairs
from parlata.models.phrases.model import PhraseModel
from parlata.models.phrases.ngrams import END, FIRST_TOKEN, START, kneser_ney, prefix_tree, step
from parlata.models.phrases.ranking import FEATURES
from parlata.models.phrases.search import NOTHING, Lattice, best_paths
from parlata.models.phrases.table import LinkedPair, PhraseTable
from parlata.models.phrases.tokens import detokenise, tokenise
from parlata.models.systems import choose_systems

STORED = ROOT / "tests/stored/model-format-3"
FORTH = invented.LANGUAGES


def log_p(nodes, tokens):
    state, total = step(nodes, 0, START)[0], 0
    for token in tokens:
        state, own = step(nodes, state, token)
        total += own
    return total


def translated(model, text, direction=FORTH):
    return model.translate([text], direction, 2)[0]


def cognate(word):
    return word.replace("b", "v").replace("e", "i") + "u"


@pytest.fixture(scope="module")
def related():
    """Forty words have translations that look nothing like them, and 400 have regular cognates."""
    rng = random.Random(0)
    words = dict(zip(invented.WORDS[:40], invented.TRANSLATIONS, strict=False))
    words |= {word: cognate(word) for word in invented.WORDS[40:440]}
    chosen = [rng.choices([*words][:40], k=4) + rng.choices([*words], k=4) for _ in range(300)]
    pairs = [(invented.sentence(one), invented.sentence(map(words.get, one))) for one in chosen]
    return learn({FORTH: pairs})


def test_tokens_join_into_the_text_that_they_came_from():
    rng = random.Random(0)
    pieces = [
        "l'",
        "acqua",
        "Città",
        "'n",
        "po'",
        "3",
        "12,5",
        "-",
        "(",
        ")",
        ".",
        "«",
        "»",
        "%",
        "हिन्दी",
        " ",
        " ",
    ]
    for _ in range(2000):
        text = " ".join("".join(rng.choices(pieces, k=rng.randint(0, 9))).split())
        assert detokenise(tokenise(text)) == text
    assert len(tokenise("我们喜欢学习。")) > 2 and detokenise(tokenise("我们喜欢学习。")) == "我们喜欢学习。"


@pytest.mark.parametrize("order", [1, 2, 4])
def test_the_probabilities_after_any_context_add_up_to_one(order):
    rng = random.Random(order)
    tokens = range(FIRST_TOKEN, 12)
    nodes = kneser_ney([rng.choices(tokens, range(1, 10), k=rng.randint(0, 6)) for _ in range(80)], order)
    for _ in range(30):
        context = rng.choices(range(FIRST_TOKEN, 14), k=rng.randint(0, 5))
        after = [log_p(nodes, [*context, token]) - log_p(nodes, context) for token in range(12)]
        assert np.exp(after).sum() == pytest.approx(1, abs=1e-4)


def test_a_prefix_tree_gives_each_word_its_share():
    tree = prefix_tree(["ca", "casa", "è"], np.array([1.0, 3.0, 4.0]), backoff=-30, letter_log_p=-2)
    shares = [np.exp(log_p(tree, [*map(ord, word), END])) for word in ("ca", "casa", "è", "cas")]
    assert shares == pytest.approx([1 / 8, 3 / 8, 4 / 8, 0], abs=1e-6)


def test_a_wide_search_finds_every_output_once_with_its_best_score():
    rng = random.Random(0)
    models = tuple(kneser_ney([rng.choices(range(3, 6), k=5) for _ in range(20)], order) for order in (2, 3))
    for _ in range(20):
        spans = [(start, end) for end in range(1, 5) for start in range(max(0, end - 2), end) for _ in "ab"]
        outputs = [rng.choices(range(3, 6), k=rng.randint(0, 2)) for _ in spans]
        scores = np.array([rng.uniform(-2, 2) for _ in spans])
        tokens = np.array([[[*own, NOTHING, NOTHING][:2]] * 3 for own in outputs], np.int32)
        reached = [{(): 0}, {}, {}, {}, {}]
        for (start, end), own, score in zip(spans, outputs, scores, strict=True):
            for before, total in reached[start].items():
                reached[end][*before, *own] = max(total + score, reached[end].get((*before, *own), -np.inf))
        wanted = {
            x: total + log_p(models[0], x) + log_p(models[1], x) / 2 for x, total in reached[-1].items()
        }
        paths = best_paths(
            Lattice(*np.array(spans).T.copy(), tokens), scores, models, np.array([1, 0.5]), 100
        )
        found = [tuple(token for arc in arcs for token in outputs[arc]) for arcs in paths.arcs]
        assert dict(zip(found, paths.scores, strict=True)) == pytest.approx(wanted, abs=1e-4)
        assert len(found) == len(wanted) and list(paths.scores) == sorted(paths.scores, reverse=True)


def test_no_link_leaves_a_phrase():
    pair = LinkedPair(["the", "red", "house"], ["la", "casa", "rossa"], [(0, 0), (1, 2), (2, 1)])
    forward, backward = PhraseTable.both_ways([pair])
    assert [entry.target for entry in forward.entries("red house")] == ["casa rossa"]
    assert not forward.entries("the red") and backward.entries("rossa")[0].target == "red"


def test_known_words_are_translated_and_unseen_ones_respelled_in_both_directions(related):
    unseen = [word for word in invented.WORDS[500:600] if len(word) == 8]
    assert translated(related, invented.sentence(invented.WORDS[:6])) == invented.sentence(
        invented.TRANSLATIONS[:6]
    )
    assert sum(translated(related, word) == cognate(word) for word in unseen) > 0.8 * len(unseen)
    assert translated(related, invented.TRANSLATIONS[3], FORTH[::-1]) == invented.WORDS[3]


def test_equal_words_are_linked_in_their_order():
    source, target = map(tokenise, ("lu cani e lu gattu e lu lupu", "il cane e il gatto e il lupo"))
    assert linked_pairs([(source, target), ([], ["x"])])[0].links == [(place, place) for place in range(8)]


def test_an_auxiliary_comes_and_goes_with_a_verb_that_was_never_seen():
    rng = random.Random(0)
    *stems, unseen = [word + "t" for word in invented.WORDS[100:700] if len(word) == 6]
    nouns = rng.choices(invented.WORDS[:10], k=len(stems))
    model = learn(
        {FORTH: [(f"{x} {stem}au", f"{x} ha {stem}ato") for x, stem in zip(nouns, stems, strict=True)]}
    )
    assert translated(model, f"{unseen}au") == f"ha {unseen}ato"
    assert translated(model, f"ha {unseen}ato", FORTH[::-1]) == f"{unseen}au"


def test_marks_are_kept_and_a_sentences_capital_is_not():
    pairs = [("“mela”", "pomo"), ("mela;", "pomo."), ("Noi cridìamu.", "Credevamo."), ("si cridìamu", "se")]
    model = learn({FORTH: pairs})
    assert translated(model, "“mela”;") == '"pomo";'
    assert translated(model, "mela cridìamu").islower()


def test_any_text_has_a_translation_that_keeps_its_numbers(related):
    rng = random.Random(0)
    pieces = [*invented.WORDS[:5], "Zoë", "x" * 80, "ß", "İ", "27", "(", "'", "’", "中文", ".", " ", " ", " "]
    for _ in range(200):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 8)))
        assert translated(related, text).count("27") == text.count("27")


def test_a_network_settles_the_doubts_of_each_part():
    pairs = [
        (f"{word} mela", f"{word} {other}") for word in invented.WORDS[:20] for other in ("pomo", "frutto")
    ]
    model = learn({FORTH: pairs})
    for liked in (("Pomo 27,", "frutto"), ("Frutto 27,", "pomo")):

        def scorer(sources, targets, liked=liked):
            assert {*sources} == {"Mela 27,", "mela"}
            return [[0 if target in liked else -5] * 10 for target in targets]

        assert model.translate_with(scorer, [["Mela 27,", "mela"]], FORTH, 4) == [" ".join(liked)]


def test_a_network_with_no_say_leaves_the_translation_as_it_is_however_it_is_cut(related):
    rng = random.Random(0)
    ranking = related.weights["ranking"] | {"features": {name: [name == "phrases"] for name in FEATURES}}
    model = replace(related, weights=related.weights | {"ranking": ranking})
    for _ in range(30):
        words = invented.sentence(
            rng.choices([*invented.WORDS[:60], "(l'ala),"], k=rng.randint(2, 30))
        ).split()
        cuts = sorted({0, len(words), *rng.choices(range(len(words)), k=4)})
        parts = [" ".join(words[start:end]) for start, end in pairwise(cuts)]
        ranked = model.translate_with(lambda sources, _: [[0]] * len(sources), [parts], FORTH, 2)
        assert ranked == [translated(related, " ".join(words))]


def test_a_model_reads_back_as_it_was_written(related, tmp_path):
    related.write(tmp_path / "phrases", {})
    text = invented.sentence(invented.WORDS[30:700:25])
    assert translated(PhraseModel.read(tmp_path / "phrases"), text) == translated(related, text)


def test_one_pair_is_enough_and_monolingual_text_settles_a_doubt():
    pairs = [("mela", "pomo"), ("mela", "frutto")]
    for word in ("pomo", "frutto"):
        sentences = {"duo": [f"{word} {other}" for other in invented.TRANSLATIONS[:30]]}
        assert translated(learn({FORTH: pairs}, sentences), "mela") == word
    assert translated(learn({FORTH: pairs[:1]}), "mela") == "pomo"


def test_a_stored_model_of_format_3_still_translates():
    assert read_json(STORED / "training.json")["format"] == 3
    decoder, (pair,) = Decoder(STORED, threads=1), invented.pairs(1, seed=5, vocabulary=30)
    assert decoder.translate([f"{pair.texts[0]} https://a.it/b 👍", ""], FORTH, 4) == [
        f"{pair.texts[1]} https://a.it/b 👍",
        "",
    ]
    right, wrong = decoder.score([pair.texts[0]] * 2, [pair.texts[1], pair.texts[0]], FORTH)
    assert right == 0 < wrong
    with pytest.raises(ParlataError, match=r"no phrases for uno-ita\. It was made for uno-duo, duo-uno"):
        decoder.translate([], ("uno", "ita"), 4)


def test_a_real_network_picks_the_right_word_where_phrases_alone_are_in_doubt(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/model-format-1", tmp_path / "model")
    source, right, wrong = "Ribi lamura narole.", "Zukizo vugozovu tifako.", "Zukizo tifako tifako."
    learn({FORTH: [(source, right), (source, wrong)]}).write(folder / "phrases", {})
    decoder = Decoder(folder, threads=1)
    assert decoder.translate([f"<i>{source}</i> 👍", ""], FORTH, 4) == [f"<i>{right}</i> 👍", ""]
    for name in ("network", "clipped"):
        decoder.phrases.weights["ranking"]["features"][name][0] *= -1
    assert decoder.translate([source], FORTH, 4) != [right]


def test_the_validation_set_chooses_between_the_network_and_the_phrases(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/model-format-1", tmp_path / "model")
    source, right, other = "Ribi lamura narole.", "Zukizo vugozovu tifako.", "Tifako zukizo vugozovu."
    learn({FORTH: [(source, other), *zip(source[:-1].split(), other[:-1].split(), strict=True)]}).write(
        folder / "phrases", {}
    )
    record = read_json(folder / "training.json")
    for wanted in (right, other):
        write_pairs(tmp_path / "valid.tsv", FORTH, [Pair(source, wanted)])
        systems = choose_systems(folder, [tmp_path / "valid.tsv"])
        assert (systems["uno-duo"]["chosen"] == "network") == (wanted == right)
        write_json(folder / "training.json", record | {"systems": systems})
        assert Decoder(folder, threads=1).translate([source], FORTH, 4) == [wanted]
    assert "validation chrF falls from 100.0 to" in without_phrases(record | {"systems": systems})


def test_a_cut_file_is_refused_by_its_folders_name(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "model")
    (folder / "phrases/uno-duo.npz").write_bytes((STORED / "phrases/uno-duo.npz").read_bytes()[:500])
    with pytest.raises(ParlataError, match="phrases cannot be loaded"):
        Decoder(folder, threads=1)
