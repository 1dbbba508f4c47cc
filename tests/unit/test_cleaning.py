from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import invented
from parlata.config.filters import ALIGNED, CURATED, Filters
from parlata.config.translations import JournalSource
from parlata.corpus.clean import clean_pairs
from parlata.corpus.filters import FilterChain
from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.io.tables import Pair, read_pairs, read_table, write_pairs
from parlata.text.tidy import tidy
from support import shared

SCN = "Me nanna si susi prestu ogni matina e va a lu mercatu."
ENG = "My grandmother gets up early every morning and goes to the market."


def reason(text, partner_text, limits=ALIGNED, languages=("scn", "eng"), score=1.0):
    objection = FilterChain(limits, languages).objection(Pair(text, partner_text, score=score))
    return objection and objection[0]


def cleaned(folder, languages, pairs, limits=CURATED):
    """The rejected pairs, and the warnings."""
    aligned, kept, rejected, notes = (folder / name for name in "aprn")
    write_pairs(aligned, languages, pairs)
    clean_pairs("test", aligned, limits, kept, rejected, notes)
    return list(read_pairs(rejected)), Notes.read([notes]).warnings


def flores(name, count=997):
    sides = (map(tidy, read_lines(shared(f"data/flores200/{own}.dev"))) for own in (name, "eng_Latn"))
    return list(map(Pair, *sides))[:count]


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


@pytest.mark.parametrize(
    ("text", "partner_text", "detail"),
    [
        (SCN, "?", "eng has no letters or digits"),
        (SCN, "She goes.", "scn (54 characters) is unusually long for eng (9 characters): 2.875 against"),
        ("Me nanna si ~usi pre¢tu ogni matina.", "My grandmother gets up early.", "scn has '~ ¢': 2 against"),
        ("Me nanna si susi prestu.", "My gr4nny g3ts up early.", "eng has 'gr4nny g3ts': 0.4 against"),
        (SCN, "Ma grand-mère se lève tôt chaque matin et va au marché.", "eng reads as French (fra): "),
    ],
)
def test_a_rejection_names_the_side_and_what_is_there(text, partner_text, detail):
    assert FilterChain(ALIGNED, ("scn", "eng")).objection(Pair(text, partner_text))[1].startswith(detail)


@pytest.mark.parametrize(
    ("code", "text", "partner_text"),
    [
        ("zho", "约翰·冯·诺依曼没有来……", "John von Neumann did not come after all..."),
        ("cmn", "我奶奶每天早起去市场。", ENG),
        ("jpn", "祖母は毎朝早く起きて市場へ行く。", ENG),
        (
            "ell",
            "Ξύπνησε νωρίς· ντύθηκε· πήγε στην αγορά.",
            "She woke early; she dressed; she went to market.",
        ),
        ("hin", "दादी जल्दी उठती है | वह बाज़ार जाती है |", ENG),
        ("heb", "סָבָתִי קָמָה מֻקְדָּם בְּכָל בֹּקֶר וְהוֹלֶכֶת אֶל הַשּׁוּק.", ENG),
    ],
)
def test_what_is_normal_in_a_script_is_no_fault(code, text, partner_text):
    assert reason(text, partner_text, ALIGNED.model_copy(update={"min_words": 4}), (code, "eng")) is None


def test_the_length_ratio_is_the_sources_own(tmp_path):
    wordy = [Pair(f"{pair.text} " * 3 + ".", pair.partner_text) for pair in invented.pairs(40)]
    halved = [Pair(pair.partner_text[::-1], pair.partner_text) for pair in wordy[:2]]
    rejected, _ = cleaned(tmp_path, ("wordy", "terse"), wordy + halved, Filters(max_length_ratio=1.8))
    assert [pair.texts for pair in rejected] == [pair.texts for pair in halved]


def test_digits_that_an_orthography_uses_as_letters_are_not_garbage(tmp_path):
    pairs = [Pair(f"Ta s7e{'l' * n}a wa7u ni.", f"It was number {n}.") for n in range(12)]
    garbled = Pair("Ta s5ela w4u ni.", "It was none.")
    rejected, _ = cleaned(
        tmp_path, ("squ", "eng"), [*pairs, garbled], ALIGNED.model_copy(update={"min_score": None})
    )
    assert [pair.texts for pair in rejected] == [garbled.texts]


def test_a_filter_that_takes_much_of_a_curated_source_is_the_suspect(tmp_path):
    pairs = [*invented.pairs(40), *(Pair(f"Sì {n}.", f"Yes {n}.") for n in range(10))]
    _, [warning] = cleaned(tmp_path, invented.LANGUAGES, pairs, Filters(min_words=3, max_words=99))
    assert "too_short rejected 10 of 50 pairs (20%)" in warning and "{min_words: null}" in warning
    mined = [Pair(*pair.texts, score=1) for pair in pairs]
    assert not cleaned(tmp_path, invented.LANGUAGES, mined, Filters(min_words=3, min_score=0))[1]


@pytest.mark.parametrize("name", ["zho_Hans", "khm_Khmr", "tha_Thai", "bod_Tibt", "amh_Ethi", "ewe_Latn"])
def test_true_pairs_of_any_script_are_kept(tmp_path, name):
    limits = ALIGNED.model_copy(update={"min_score": None, "min_words": 3})
    rejected, warnings = cleaned(tmp_path, (name[:3], "eng"), flores(name, 200), limits)
    assert len(rejected) <= 4 and not warnings


def test_a_second_script_is_kept_and_an_intruder_in_another_script_is_not(tmp_path):
    """The identifier knows Aymara in Latin letters only, and does not know Banjar, which stands in for it."""
    own, second, greek = flores("ayr_Latn", 100), flores("bjn_Arab", 20), flores("ell_Grek", 20)
    untranslated = Pair(own[1].partner_text, own[0].partner_text)
    limits = Filters(max_wrong_language=4)
    rejected, [*_, warning] = cleaned(tmp_path, ("ayr", "eng"), own + second + greek, limits)
    assert [pair.texts for pair in rejected] == [pair.texts for pair in greek]
    assert "ayr in the script Arab" in warning
    # Where Latin is the second script, the partner's language is still refused in it.
    romanised = flores("bjn_Latn", 50)
    rejected, _ = cleaned(tmp_path, ("urd", "eng"), [*romanised, untranslated], limits)
    assert [pair.texts for pair in rejected] == [untranslated.texts]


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
