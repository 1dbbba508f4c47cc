import pytest
import sacrebleu

import invented
from parlata.errors import ParlataError
from parlata.evaluate.metrics import Scorer
from parlata.evaluate.scores import score_test_set
from parlata.tables import write_pairs

PAIRS = invented.pairs(60, vocabulary=30)
REFERENCES = [pair.text for pair in PAIRS]
HYPOTHESES = [" ".join(text.split()[number % 5 :]) for number, text in enumerate(REFERENCES)]


def test_scores_and_intervals_are_sacrebleus():
    others = [" ".join(text.split()[::-1]) if number % 2 else None for number, text in enumerate(REFERENCES)]
    scores = Scorer([list(filter(None, row)) for row in zip(REFERENCES, others, strict=True)]).score(
        HYPOTHESES
    )
    for ours, metric in zip(
        scores, [sacrebleu.BLEU(), sacrebleu.CHRF(), sacrebleu.CHRF(word_order=2)], strict=True
    ):
        assert ours.score == metric.corpus_score(HYPOTHESES, [REFERENCES, others]).score
        assert ours.signature == str(metric.get_signature())
        theirs = metric.corpus_score(HYPOTHESES, [REFERENCES, others], n_bootstrap=1000)
        assert ours.low < ours.score < ours.high
        assert (ours.high - ours.low) / 2 == pytest.approx(theirs._ci, rel=0.02)


def test_a_missing_line_is_an_error(tmp_path):
    write_pairs(tmp_path / "test.tsv", invented.LANGUAGES, PAIRS)
    (tmp_path / "out.txt").write_text("\n".join(HYPOTHESES[:-1]))
    with pytest.raises(ParlataError, match=r"out.txt has 59 lines, but .* has 60"):
        score_test_set(
            "t", tmp_path / "test.tsv", ("duo", "uno"), ["m"], [tmp_path / "out.txt"], tmp_path / "s"
        )
