"""Review sheets, filled in by simulated reviewers."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from scipy.stats import binomtest

import invented
from invented import LANGUAGES
from parlata import ROOT
from parlata.align.gold import Gold
from parlata.align.link import Link
from parlata.config.filters import CURATED
from parlata.config.people import Review
from parlata.corpus.clean import clean_pairs
from parlata.corpus.training import select_pairs
from parlata.errors import ParlataError
from parlata.io.files import write_lines
from parlata.io.notes import Notes
from parlata.io.tables import REJECTION, Pair, read_pairs, read_table, write_pairs
from parlata.people.review.matching import Verdicts
from parlata.people.review.outgoing import export_review
from parlata.people.review.returned import read_reviews
from parlata.people.review.sample import estimates, wilson_interval
from parlata.people.review.verdicts import read_verdicts
from parlata.sources.bitext import Bitext, Sentence, write_bitexts
from parlata.text.tidy import tidy
from speakers import filling, rows_of, through_libreoffice

UNO, DUO, FIX_UNO, FIX_DUO = "Uno (uno)", "Dupaninan Agta (duo)", "fix Uno (uno)", "fix Dupaninan Agta (duo)"
AWKWARD = [
    "=veru",
    "- Veni ccà",
    "'Na vota",
    "1/2",
    "+39",
    "@casa",
    "007",
    "1e5",
    "#N/A",
    "TRUE",
    '"Ḍḍu" <&>',
]
AWKWARD += ["a\uffffb", tidy("vertical\x0btab")]


def links(count=8):
    made = invented.pairs(count)
    for number, pair in enumerate(made):
        pair.document, pair.score = "issue.pdf#1", 0.5 + number / 100
    return made


def export(folder, pairs, size=100, sentences=(), low_is_good=False, kept=None, rejected=(), share=0):
    write_pairs(folder / "aligned", LANGUAGES, pairs)
    write_pairs(folder / "lost", LANGUAGES, rejected, REJECTION)
    tables = kept or folder / "aligned", folder / "lost", folder / "aligned", list(sentences)
    asked = Review(pairs=size, kept_share=share, rejected_share=share)
    export_review(
        "journal", *tables, asked, low_is_good, folder / "outgoing", folder / "list", folder / "notes"
    )
    return folder / next(read_table(folder / "list"))["sheet"]


def verdicts(folder, returned=None):
    returned = returned or folder / "returned"
    names = dict.fromkeys((path.name for path in returned.glob("[!.]*")), "")
    read_reviews(returned, names, folder / "corrections", folder / "reading")
    return read_verdicts(folder / "corrections", LANGUAGES)


def cleaned(folder, pairs, name="journal", languages=LANGUAGES, realigns=True):
    verdicts(folder)
    write_pairs(folder / "aligned", languages, pairs)
    outputs = [folder / name for name in ("pairs", "rejected", "notes")]
    (folder / "mono").touch()
    unaligned = folder / "mono" if realigns else None
    clean_pairs(name, folder / "aligned", CURATED, *outputs, folder / "corrections", unaligned)
    return list(read_pairs(outputs[0])), list(read_pairs(outputs[1])), Notes.read([outputs[2]])


@pytest.fixture
def reviewed(tmp_path):
    """The first pair is accepted, the second fixed and the third rejected."""
    with filling(export(tmp_path, links()), tmp_path / "returned/one.xlsx") as rows:
        rows[0]["accept"], rows[1][FIX_UNO] = "x", "Quite new."
        rows[2] |= {"reject": "X", "comment": "Two topics"}
        rows[:] = rows[4::-1]
    return tmp_path


def test_the_least_certain_come_first_with_what_surrounds_them(tmp_path):
    pairs = links()
    pairs[5].score = 0.1
    rows = rows_of(export(tmp_path, pairs, size=2))
    assert [row[UNO] for row in rows] == [pairs[5].text, pairs[0].text]
    assert rows[0][f"context in {UNO}"] == f"{pairs[4].text} [...] {pairs[6].text}"
    assert rows_of(export(tmp_path, pairs, low_is_good=True))[0][UNO] == pairs[7].text


def test_words_with_no_counterpart_stand_out_until_the_pair_is_fixed(tmp_path):
    pair = Pair("=Tri gatti niuri", "Two cats", "a", score=0.5, extra={"unmatched": "0-4 11-16"})
    write_pairs(tmp_path / "kept", LANGUAGES, [pair], ["unmatched"])
    sheet = export(tmp_path, [pair], kept=tmp_path / "kept")
    book = load_workbook(sheet, rich_text=True)
    cells = {heading.value: cell for heading, cell in book.active.columns}
    assert [piece.text for piece in cells[UNO].value if not isinstance(piece, str)] == ["=Tri", "niuri"]
    cells[FIX_UNO].value = "Du gatti"
    book.save(tmp_path / "returned/a.xlsx")
    (verdict,) = verdicts(tmp_path)
    assert verdict.judged == pair.texts
    Verdicts([verdict], LANGUAGES).apply(pair)
    assert pair.text == "Du gatti" and "unmatched" not in pair.extra


def test_rows_are_tall_enough_for_their_text(tmp_path):
    sheet = export(
        tmp_path, [Pair("Short.", "Short.", "a", score=0), Pair("Long. " * 40, "Long.", "b", score=1)]
    )
    rows = load_workbook(sheet).active.row_dimensions
    assert rows[3].height > 5 * rows[2].height


def test_the_context_has_sentences_that_no_link_took(tmp_path):
    pair = links(1)[0]
    sides = [[Sentence(text, "1", "1") for text in (own, "Left out.")] for own in pair.texts]
    write_bitexts(tmp_path / "read", [Bitext("issue.pdf", ("p.", "p."), sides)])
    (row,) = rows_of(export(tmp_path, [pair], sentences=[tmp_path / "read"]))
    assert row[f"context in {DUO}"] == "[...] Left out."


def test_a_sheet_that_was_filled_where_it_lay_is_not_overwritten(tmp_path):
    sheet = export(tmp_path, links())
    sheet.write_bytes(b"filled")
    assert export(tmp_path, links()) == sheet and sheet.read_bytes() == b"filled"
    assert export(tmp_path, links(9)).name.startswith("journal.2.")


def test_text_stays_text_through_libreoffice(tmp_path):
    pairs = [Pair(text, f"{text} too") for text in AWKWARD]
    sheet = export(tmp_path, pairs)
    assert {cell.data_type for row in load_workbook(sheet).active for cell in row if cell.value} == {"s"}
    with filling(sheet, tmp_path / "filled.xlsx") as rows:
        for row in rows:
            row[FIX_DUO] = row[UNO]
        rows.sort(key=lambda row: row[UNO])
    for form in ("xlsx", "csv:Text - txt - csv (StarCalc):59,34,76"):
        saved = through_libreoffice(tmp_path / "filled.xlsx", tmp_path / form[:3], form)
        found = {(verdict.judged, verdict.wanted) for verdict in verdicts(tmp_path, saved.parent)}
        assert found == {(pair.texts, (pair.text, pair.text)) for pair in pairs}


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(codec="utf-8")).map(tidy) | st.just("_x0041_"), min_size=2, max_size=2))
def test_any_text_comes_back_as_it_went(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("any")
    with filling(export(folder, [Pair(*texts)]), folder / "returned/a.xlsx") as rows:
        rows[0]["accept"] = "x"
    assert [(v.verdict, v.wanted) for v in verdicts(folder)] == [("accepted", tuple(texts))]


def test_verdicts_are_applied_counted_and_not_asked_for_again(reviewed):
    pairs = links()
    kept, rejected, notes = cleaned(reviewed, pairs)
    assert [p.text for p in kept] == [pairs[0].text, "Quite new.", *(p.text for p in pairs[3:])]
    assert [(p.texts, p.extra["reason"], p.extra["detail"]) for p in rejected] == [
        (pairs[2].texts, "reviewer", "one.xlsx, row 4: Two topics")
    ]
    assert notes.counts["pairs"] == {"kept": 7, "reviewer": 1}
    again = rows_of(export(reviewed, pairs, kept=reviewed / "pairs"))
    assert [row[UNO] for row in again] == [pair.text for pair in pairs[3:]]


def test_a_verdict_follows_its_pair_into_another_source_and_spelling(reviewed):
    flipped = [Pair(pair.partner_text.upper(), pair.text) for pair in links()[1:4]]
    kept, rejected, _ = cleaned(reviewed, flipped, "table", LANGUAGES[::-1])
    assert [pair.partner_text for pair in kept] == ["Quite new.", links()[3].text]
    assert [pair.texts for pair in rejected] == [flipped[1].texts]


def test_reviewed_pairs_survive_a_new_alignment(reviewed):
    first, second, _, *rest = links()
    merged = Pair(f"{first.text} {second.text}", second.partner_text, "issue.pdf#2")
    kept, rejected, _ = cleaned(reviewed, [merged, *rest])
    assert {pair.texts for pair in kept[-2:]} == {first.texts, ("Quite new.", second.partner_text)}
    assert [pair.extra["reason"] for pair in rejected] == ["overlaps_reviewed"]


@pytest.mark.parametrize(("document", "realigns"), [("other.pdf#1", True), ("issue.pdf#1", False)])
def test_a_file_or_a_row_that_was_taken_out_stays_out(reviewed, document, realigns):
    rest = [Pair(*pair.texts, document) for pair in links()[3:]]
    kept, _, _ = cleaned(reviewed, rest, realigns=realigns)
    assert len(kept) == len(rest)


def test_the_more_cautious_verdict_wins_and_the_conflict_is_told(reviewed):
    with filling(export(reviewed, links()), reviewed / "returned/two.xlsx") as rows:
        rows[2]["accept"], rows[0][UNO] = "yes", "Mended where it stands."
    kept, rejected, _ = cleaned(reviewed, links())
    assert kept[0].text == "Mended where it stands." and len(rejected) == 1
    assert "2 reviewed pairs have conflicting verdicts" in Notes.read([reviewed / "reading"]).warnings[0]


def test_no_fix_lets_a_held_out_sentence_into_training(tmp_path):
    pairs, (new,) = links(), invented.pairs(1, seed=9)
    with filling(export(tmp_path, pairs), tmp_path / "returned/a.xlsx") as rows:
        rows[0] |= {FIX_UNO: new.text, FIX_DUO: new.partner_text}
        rows[2][FIX_DUO] = pairs[1].partner_text
    cleaned(tmp_path, pairs)
    write_pairs(tmp_path / "test", LANGUAGES, pairs[:2])
    held, outputs = [tmp_path / "test"], [tmp_path / name for name in ("train", "removed", "notes")]
    select_pairs([tmp_path / "pairs"], ["journal"], LANGUAGES, held, held, ["test"], [], *outputs)
    assert [pair.texts for pair in read_pairs(outputs[0])] == [pair.texts for pair in pairs[3:]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"accept": "x", "reject": "x"}, "row 2: it is both rejected and accepted"),
        ({"accept": "maybe"}, "row 2: 'maybe' under 'accept' is no mark"),
        ({"accept": "x", "id": ""}, "row 2: its id does not go with its texts"),
        ({UNO: links()[1].text}, "row 2: it has another row's text"),
        ({"id": "review2-0"}, "newer Parlata"),
    ],
)
def test_an_unclear_row_is_named(tmp_path, change, message):
    with filling(export(tmp_path, links()), tmp_path / "returned/a.xlsx") as rows:
        rows[0] |= change
    with pytest.raises(ParlataError, match=rf"(?s)a\.xlsx.*{message}"):
        verdicts(tmp_path)


def test_headings_may_be_sorted_down_and_hidden_columns_lost(tmp_path):
    rows = rows_of(export(tmp_path, links()))
    headings = ["id", UNO, DUO, "accept", "reject", FIX_UNO, FIX_DUO]
    first, second = ([(row | {"reject": "x"})[heading] for heading in headings] for row in rows[:2])
    write_lines(
        tmp_path / "returned/a.csv", map(";".join, [["Title"], first, map(str.upper, headings), second])
    )
    assert {verdict.judged for verdict in verdicts(tmp_path)} == {pair.texts for pair in links(2)}


def test_tuning_judges_only_what_was_reviewed(tmp_path):
    pairs = links()
    with filling(export(tmp_path, pairs), tmp_path / "returned/a.xlsx") as rows:
        rows[0]["accept"], rows[2]["reject"] = "x", "x"
        rows[4][FIX_UNO] = pairs[4].text + "s"
        rows[6][FIX_DUO] = f"{pairs[6].partner_text} {pairs[7].partner_text}"
    sides = [[Sentence(pair.texts[side], "1", "1") for pair in pairs] for side in (0, 1)]
    judge = Gold(None, verdicts(tmp_path), LANGUAGES).judge(Bitext("issue.pdf", ("p.", "p."), sides))
    diagonal = [Link(range(n, n + 1), range(n, n + 1), 1) for n in range(8)]
    assert [outcome for _, outcome in judge.outcomes(diagonal)] == [(2, 4, 3)]
    mended = [diagonal[0], diagonal[4], Link(range(6, 7), range(6, 8), 1)]
    assert [outcome for _, outcome in judge.outcomes(mended)] == [(3, 3, 3)]


def rejections(count, reason="too_short", seed=5):
    return [Pair(*x.texts, score=0.1, extra={"reason": reason}) for x in invented.pairs(count, seed=seed)]


def test_rejected_pairs_are_mixed_in_unmarked_and_can_be_rescued(tmp_path):
    pairs, lost = links(40), [*rejections(30), *rejections(30, "duplicate", seed=6)]
    sheet = export(tmp_path, pairs, size=30, rejected=lost, share=0.4)
    with filling(sheet, tmp_path / "returned/a.xlsx") as rows:
        drawn = [row["drawn from"] for row in rows]
        assert Counter(drawn[:24]) == {"kept": 12, "too_short": 12} and drawn[24:] == [""] * 6
        assert len(set(drawn[:8])) == 2 and not any(row["score"] for row in rows[:24])
        rescued = rows[drawn.index("too_short")]
        rescued["accept"] = "x"
    flawed = Pair(rescued[UNO], rescued[DUO], extra={"flaw": "unknown_glyph"})
    assert Verdicts(verdicts(tmp_path), LANGUAGES).apply(flawed) == (None, True)


def test_the_estimates_are_those_of_a_fair_sample_after_any_number_of_rounds(tmp_path):
    """The doubtful fifth of the kept pairs is wrong, and is all judged in the first round."""
    pairs, lost = links(200), rejections(60)
    right = {pair.id for pair in (*pairs[40:], *lost[:15])}
    for name, answered in (("a", 80), ("b", 30)):
        judged = {verdict.id for verdict in verdicts(tmp_path)}
        kept, rejected = ([x for x in some if x.id not in judged] for some in (pairs, lost))
        sheet = export(tmp_path, kept, size=80, rejected=rejected, share=0.25)
        with filling(sheet, tmp_path / f"returned/{name}.xlsx") as rows:
            for row in rows[:answered]:
                row["accept" if row["id"].removeprefix("review1-") in right else "reject"] = "x"
    found = list(estimates(verdicts(tmp_path)))
    for estimate, population in zip(found, (pairs, lost), strict=True):
        fair = sorted(pair.id for pair in population)[: estimate.verdicts.total()]
        assert len(fair) > 30 and estimate.verdicts["accepted"] == len(right.intersection(fair))
    assert found[0].by_reason[""]["rejected"] and "rejections were wrong" in str(found[1])


def test_the_interval_is_wilsons():
    for successes, trials in ((0, 7), (12, 50), (9, 9)):
        expected = binomtest(successes, trials).proportion_ci(method="wilson")
        assert wilson_interval(successes, trials) == pytest.approx(expected)


def test_a_sheet_of_format_1_still_opens(tmp_path):
    found = verdicts(tmp_path, ROOT / "tests/stored/review-format-1/returned")
    assert sorted((verdict.verdict, verdict.source, *verdict.wanted) for verdict in found) == [
        ("accepted", "journal", "=veru", "=true"),
        ("fixed", "journal", "'Na vota", "Once"),
        ("rejected", "journal", "1/2", "- Come here"),
    ]
    assert not list(estimates(found))  # It has only doubtful pairs.


def test_a_stored_sheet_with_samples_still_opens(tmp_path):
    found = verdicts(tmp_path, ROOT / "tests/stored/review-format-1/sampled")
    assert [(x.of_kept, x.by_reason) for x in estimates(found)] == [
        (True, {"kept": {"accepted": 2}}),
        (False, {"too_short": {"accepted": 1, "rejected": 1}}),
    ]
