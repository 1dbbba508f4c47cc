from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import invented
from parlata.config.filters import ALIGNED, CURATED, Filters
from parlata.config.translations import JournalSource
from parlata.corpus.clean import clean_pairs
from parlata.corpus.filters import FilterChain
from parlata.io.notes import Notes
from parlata.io.tables import Pair, read_pairs, read_table, write_pairs
from parlata.text.tidy import tidy
from support import shared

SCN = "Me nanna si susi prestu ogni matina e va a lu mercatu."
ENG = "My grandmother gets up early every morning and goes to the market."


def reason(text, partner_text, limits=ALIGNED, languages=("scn", "eng"), score=1.0):
    objection = FilterChain(limits, languages).objection(Pair(text, partner_text, score=score))
    return objection and objection[0]


@pytest.mark.parametrize(
    ("text", "partner_text", "expected"),
    [
        (SCN, ENG, None),
        ("Sì.", "Certainly.", None),
        ("Aspetta... nun sacciu…", "Wait... I do not know…", None),
        ("Si scrivi a_n = 2^n, e basta.", "It is written a_n = 2^n, and no more.", None),
        ("Jo e a tia, o a iddu.", "You and I, or he.", None),
        ('<span class="first item">Nuddu</span>', '<span class="first item">Nobody</span>', None),
        (SCN, "", "empty"),
        ("* * *", ENG, "empty"),
        (SCN, "She goes.", "length_ratio"),
        ("Lu mercatu . . . . . . . 12", "The market . . . . . . . 12", "leader"),
        ("Me nanna si ~usi pre¢tu ogni matina.", "My grandmother gets up early.", "debris"),
        ("L U M E R C A T U di lu paisi", "The market of the village", "garbled"),
        ("Me na11na si su5i pr3stu og;ni matina.", "My grandmother gets up early.", "garbled"),
        (SCN, SCN.upper().rstrip("."), "copy"),
        ("Mia nonna si alza presto ogni mattina e va al mercato del paese.", ENG, "wrong_language"),
        (SCN, "Ma grand-mère se lève tôt chaque matin et va au marché.", "wrong_language"),
    ],
)
def test_each_fault_has_its_reason(text, partner_text, expected):
    assert reason(text, partner_text) == expected


def test_curated_pairs_are_not_filtered_like_aligned_ones():
    free = (SCN, "Granny is off shopping.")
    assert (reason(*free, ALIGNED), reason("Cuntinua.......", "To be continued.......", ALIGNED)) == (
        None,
        "leader",
    )
    assert reason("Cuntinua.......", "To be continued.......", CURATED) is None


def test_scores_are_cut_from_either_end():
    limits = Filters(min_score=1, max_score=2)
    assert [reason(SCN, ENG, limits, score=score) for score in (0.9, 1, 2, 2.1)] == [
        "low_score",
        None,
        None,
        "high_score",
    ]
    assert reason(SCN, ENG, limits, score=None) == "no_score"


TEXTS = st.text("ab .~1", max_size=30).map(tidy) | st.sampled_from([SCN, ENG])


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=20))
def test_no_row_is_lost_without_a_reason(tmp_path_factory, rows):
    aligned, pairs, rejected, notes = (tmp_path_factory.mktemp("clean") / name for name in "aprn")
    given_pairs = [
        *invented.pairs(1),
        *(Pair(*texts, location=str(n)) for n, texts in enumerate(rows, start=1)),
    ]
    write_pairs(aligned, invented.LANGUAGES, given_pairs)
    clean_pairs("test", aligned, ALIGNED.model_copy(update={"min_score": None}), pairs, rejected, notes)

    kept, dropped = list(read_pairs(pairs)), list(read_pairs(rejected))
    assert Counter((p.location, p.texts) for p in kept + dropped) == Counter(
        (p.location, p.texts) for p in given_pairs
    )
    assert len({pair.id for pair in kept}) == len(kept)
    reasons = Counter(pair.extra["reason"] for pair in dropped)
    assert "" not in reasons and Notes.read([notes]).counts["pairs"] == reasons + Counter(kept=len(kept))


def reasons_in(file, columns, languages, limits=CURATED, words=1):
    chain = FilterChain(limits, languages)
    pairs = (Pair(*(tidy(row[column]) for column in columns), score=1) for row in read_table(shared(file)))
    objections = [chain.objection(p) for p in pairs if len(p.text.split()) >= words and p.partner_text]
    return {key: n / len(objections) for key, n in Counter(o[0] if o else "kept" for o in objections).items()}


def test_true_journal_pairs_are_kept():
    assert (
        reasons_in("bench/journal/gold.tsv", ("scn", "eng"), ("scn", "eng"), JournalSource.default_filters)[
            "kept"
        ]
        >= 0.97
    )


def test_corsican_offered_as_sicilian_is_rejected():
    reasons = reasons_in("data/mediawiki/cos-ita-eng.tsv", ("cos", "eng"), ("scn", "eng"), words=8)
    # The other rejected rows are untranslated English.
    assert reasons["wrong_language"] / (reasons["wrong_language"] + reasons.get("kept", 0)) >= 0.9


@pytest.mark.parametrize(
    ("file", "column", "code"),
    [
        ("data/pms_crowd/flores.pms-ita-eng.tsv", "pms", "pms"),
        ("data/codet/piedmont-ita.tsv", "dialect", "pms"),
        ("data/codet/calabria-ita.tsv", "dialect", "calabrese"),
        ("data/codet/salento-ita.tsv", "dialect", "salentino"),
        ("data/sicilian3bank/scn-ita.tsv", "scn", "scn"),
    ],
)
def test_speakers_spelling_and_unknown_varieties_are_kept(file, column, code):
    assert reasons_in(file, (column, "ita"), (code, "ita")).get("wrong_language", 0) < 0.02
