"""What may teach the lexicon: dictionaries' entries, and pairs that are not held out."""

import pytest

import invented
from parlata.config.filters import Filters
from parlata.config.project import Split
from parlata.corpus.draw import draw
from parlata.corpus.trusted import gather_trusted
from parlata.io.tables import read_pairs, write_pairs, write_table
from parlata.people.review.verdicts import ACCEPTED, FIXED, REJECTED, Verdict
from parlata.sources.dictionary import senses


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("uta", "house", [("uta", "house")]),
        ("uta (n.)", "house, home; building", [("uta", "house"), ("uta", "home"), ("uta", "building")]),
        (
            "uta / oota",
            "1. house 2. hut",
            [("uta", "house"), ("uta", "hut"), ("oota", "house"), ("oota", "hut")],
        ),
        ("uta", "房子，家", [("uta", "房子"), ("uta", "家")]),
        ("jisa, yuspara", "yes, thanks", [("jisa, yuspara", "yes, thanks")]),
        ("Jutam; sarañani.", "Come, let us go.", [("Jutam; sarañani.", "Come, let us go.")]),
        ("waranqa", "1,000", [("waranqa", "1,000")]),
        ("aka", "(demonstrative)", [("aka", "(demonstrative)")]),
        ("uta", "", [("uta", "")]),
    ],
)
def test_an_entry_gives_a_pair_for_each_sense(ours, theirs, expected):
    assert senses(ours, theirs) == expected


def gathered(folder, pairs, test_sets=(), corrections=None):
    write_pairs(folder / "pairs.tsv", invented.LANGUAGES, pairs)
    arguments = (
        [folder / "pairs.tsv"],
        ["table"],
        [Filters()],
        [],
        list(test_sets),
        invented.LANGUAGES,
        Split(),
    )
    gather_trusted(*arguments, folder / "splits", folder / "trusted.tsv", folder / "notes.json", corrections)
    return {pair.texts for pair in read_pairs(folder / "trusted.tsv")}


@pytest.mark.parametrize("documents", [0, 3, 40])
@pytest.mark.parametrize("others", [0, 300])
def test_no_pair_that_will_be_drawn_teaches(tmp_path, documents, others):
    pairs = invented.pairs(600, documents=documents)
    trusted = gathered(tmp_path, pairs)
    drawn = draw({"book": invented.pairs(others, seed=1, lengths=(5, 5)), "table": pairs}, Split())
    assert trusted.isdisjoint(pair.texts for pair in (*drawn.test, *drawn.valid))
    assert len(trusted) > 480


def test_a_pair_that_taught_is_not_drawn():
    pairs = invented.pairs(200)
    taught = {pair.id for pair in draw({"table": pairs}, Split()).test}
    drawn = draw({"table": pairs}, Split(), taught)
    assert len(drawn.test) == len(taught) and taught.isdisjoint(
        pair.id for pair in (*drawn.test, *drawn.valid)
    )


def test_outside_and_frozen_sets_do_not_teach_but_reviews_do(tmp_path):
    pairs, reviewed = invented.pairs(100), invented.pairs(4, seed=1)
    unreserved = gathered(tmp_path, pairs)
    free = [pair for pair in pairs if pair.texts in unreserved]
    (tmp_path / "splits/uno-duo/v1").mkdir(parents=True)
    write_pairs(tmp_path / "splits/uno-duo/v1/valid.tsv", invented.LANGUAGES, [free[0], reviewed[0]])
    write_pairs(tmp_path / "outside.tsv", invented.LANGUAGES, free[1:2])
    verdicts = [
        Verdict(pair.id, verdict, "book", "", "", *invented.LANGUAGES, *pair.texts, "", fixed, "", "sheet")
        for pair, verdict, fixed in zip(
            reviewed, (ACCEPTED, ACCEPTED, FIXED, REJECTED), ("", "", "Mended.", ""), strict=True
        )
    ]
    write_table(tmp_path / "corrections.tsv", Verdict._fields, verdicts)
    trusted = gathered(tmp_path, pairs, [tmp_path / "outside.tsv"], tmp_path / "corrections.tsv")
    assert trusted == {*(pair.texts for pair in free[2:]), reviewed[1].texts, (reviewed[2].text, "Mended.")}
