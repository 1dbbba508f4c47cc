"""The counts, intervals and tests, against sacreBLEU and against their definitions."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.lib_ter import translation_edit_rate
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

import invented
from parlata.errors import ParlataError
from parlata.evaluate.bootstrap import Bootstrap, Estimate, compare, holm
from parlata.evaluate.metrics import Counts, Scorer
from parlata.evaluate.ter import edits
from parlata.evaluate.tokenizers import spacing_of

TEXT = st.lists(st.sampled_from([*"aAbè'.,(😀 ", " ", "la ", "İ", "\u00a0"]), max_size=25).map("".join)


def stock(lenient=False):
    return {
        "BLEU": BLEU(lowercase=lenient),
        "chrF": CHRF(lowercase=lenient),
        "chrF++": CHRF(lowercase=lenient, word_order=2),
        "TER": TER(normalized=lenient, no_punct=lenient),
    }


@settings(max_examples=60)
@given(
    st.lists(st.tuples(TEXT, st.lists(TEXT, min_size=1, max_size=3)), min_size=1, max_size=5), st.booleans()
)
def test_counts_and_signatures_are_sacrebleus(lines, lenient):
    hypotheses, references = zip(*lines, strict=True)
    streams = [[own[index] if own[index:] else None for own in references] for index in range(3)]
    scorer = Scorer(lowercase=lenient, normalize_ter=lenient)
    for name, metric in stock(lenient).items():
        ours = scorer.counts(name, hypotheses, references)
        assert ours.lines.tolist() == metric._extract_corpus_statistics(hypotheses, streams)
        assert ours.signature == str(metric.get_signature())


@pytest.mark.parametrize(
    ("cases", "longest", "words"), [(300, 12, 4), (25, 30, 20), (12, 70, 200), (1, 45, 3)]
)
def test_ter_counts_the_same_edits_however_words_move(cases, longest, words):
    chance = random.Random(longest)
    for _ in range(cases):
        reference = [str(chance.randrange(words)) for _ in range(chance.randint(longest // 2, longest))]
        cut = chance.randrange(len(reference))
        moved = reference[cut:] + reference[: chance.choice([cut, 0])]
        hypothesis = [word if chance.random() < 0.8 else str(chance.randrange(words)) for word in moved]
        for pair in ((hypothesis, reference), (reference, hypothesis)):
            assert edits(*pair) == translation_edit_rate(*pair)[0]


def test_scores_and_intervals_are_sacrebleus():
    references = [pair.text for pair in invented.pairs(60, vocabulary=30)]
    hypotheses = [" ".join(text.split()[number % 5 :]) for number, text in enumerate(references)]
    for name, metric in stock().items():
        counts = Scorer().counts(name, hypotheses, [[text] for text in references])
        ours = Bootstrap(range(60), systems=1).estimate(counts)
        theirs = metric.corpus_score(hypotheses, [references], n_bootstrap=1000)
        assert ours.value == theirs.score
        assert np.ptp(ours.interval) / 2 == pytest.approx(theirs._ci, rel=0.02)
        # More systems draw more resamples, which must not move a system's own interval.
        assert Bootstrap(range(60), systems=12).estimate(counts).interval == ours.interval


def scored(name, hypothesis, reference, **options):
    scorer = Scorer(spacing=spacing_of([reference]), **options)
    counts = scorer.counts(name, [hypothesis], [[reference]])
    return counts.formula(counts.lines[0].tolist()), counts.signature


@pytest.mark.parametrize(
    ("hypothesis", "reference", "tokenizer", "asian"),
    [
        ("我爷爷每天早上去市场，买3条鱼。", "我奶奶每天早上去市场，买3条鱼。", "zh", True),
        ("祖父は毎朝早く市場へ行きます。", "祖母は毎朝早く市場へ行きます。", "char", True),
        ("दादा रोज़ सुबह बाज़ार जाते हैं।", "दादी रोज़ सुबह बाज़ार जाते हैं।", "13a", False),
        ("They call it 市场 in China too.", "We call it 市场 in China too.", "13a", False),
    ],
)
def test_the_tokenizer_suits_the_references(hypothesis, reference, tokenizer, asian):
    theirs = {"BLEU": BLEU(tokenize=tokenizer), "TER": TER(normalized=asian, asian_support=asian)}
    for name, metric in theirs.items():
        score = metric.corpus_score([hypothesis], [[reference]]).score
        assert scored(name, hypothesis, reference) == (score, str(metric.get_signature()))
        assert 0 < score < 100


def test_one_wrong_word_of_thai_is_one_edit():
    texts = "ฉันชอบกินปลา", "ฉัน\u200bชอบกินข้าว"
    score, signature = scored("TER", *texts)
    assert score == 25 and "tok:tercom+icu-" in signature
    assert "tok:char" in scored("BLEU", *texts)[1]


def test_spbleu_is_bleu_on_the_pieces_of_the_given_model(tmp_path):
    texts = [pair.text for pair in invented.pairs(60)]
    SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_prefix=tmp_path / "m", vocab_size=60, minloglevel=2
    )
    model = SentencePieceProcessor(model_file=str(tmp_path / "m.model"))
    hypothesis, reference = texts[0].replace(" ", "a ", 1), texts[0]
    cut = [" ".join(model.encode(text, out_type=str)) for text in (hypothesis, reference)]
    score, signature = scored("spBLEU", hypothesis, reference, pieces=tmp_path / "m.model")
    assert score == BLEU(tokenize="none").corpus_score(cut[:1], [cut[1:]]).score
    assert "tok:spm-" in signature and scored("BLEU", hypothesis, reference)[0] < score < 100
    with pytest.raises(ParlataError, match=r"m\.vocab is not a SentencePiece model"):
        Scorer(pieces=tmp_path / "m.vocab")


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


def test_equal_systems_are_told_apart_about_one_time_in_twenty():
    chance, bootstrap = np.random.default_rng(0), Bootstrap(range(100), systems=2)

    def noise():
        return bootstrap.estimate(Counts.mean_of(chance.normal(size=100), ""))

    false_alarms = sum(compare({"a": noise(), "b": noise()})[0].p < 0.05 for _ in range(300))
    assert 5 <= false_alarms <= 28


def test_a_system_is_no_better_than_itself():
    same = Estimate(3, np.arange(1000.0))
    assert compare({"a": same, "b": same})[0].p == 1


def test_a_clear_lead_survives_the_correction_among_many_systems():
    chance, bootstrap = np.random.default_rng(0), Bootstrap(range(50), systems=14)
    systems = {str(n): bootstrap.estimate(Counts.mean_of(chance.normal(n, 0.1, 50), "")) for n in range(14)}
    assert max(found.p_holm for found in compare(systems)) < 0.05
