import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import invented
from invented import LANGUAGES
from parlata import ROOT
from parlata.config.project import Split
from parlata.corpus.draw import draw
from parlata.corpus.frozen import freeze_split
from parlata.corpus.training import select_pairs, select_sentences
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import MonoText, Pair, read_pairs, read_table, write_mono, write_pairs


def build(folder, sources, outside=(), store=None, **split):
    """Freeze and select, as the workflow does, and return the four tables."""
    paths = [folder / f"{name}.pairs" for name in sources]
    for path, pairs in zip(paths, sources.values(), strict=True):
        write_pairs(path, LANGUAGES, pairs, ["ocr"])
    write_pairs(folder / "outside", LANGUAGES, outside)
    valid, test, train, removed, documents, notes = (
        folder / name for name in ("valid", "test", "train", "removed", "documents", "notes")
    )
    common, store = (paths, list(sources)), store or folder / "store"
    freeze_split(
        *common, [folder / "outside"], LANGUAGES, Split(**split), store, valid, test, documents, notes
    )
    held_out = ([valid, test, folder / "outside"], ["valid", "test", "outside"], [documents])
    select_pairs(*common, LANGUAGES, [valid, test], *held_out, train, removed, folder / "counts")
    return {path.name: list(read_pairs(path)) for path in (train, valid, test, removed)}


def documents(pairs):
    return {pair.document for pair in pairs}


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(20, 300), st.sampled_from([0, 1, 4, 8, 20]), st.integers(0, 20))
def test_every_pair_lands_in_one_place_and_none_leaks(tmp_path_factory, seed, count, books, repeats):
    first = invented.pairs(count, seed, books)
    disguised = [Pair(pair.text.upper(), pair.partner_text.rstrip(".")) for pair in first[:repeats]]
    sources = {"first": first, "second": [*first[-repeats:], *disguised, *invented.pairs(10, seed + 1)]}
    tables = build(tmp_path_factory.mktemp("split"), sources)

    placed = Counter(pair.id for table in tables.values() for pair in table)
    assert placed == Counter(pair.id for pairs in sources.values() for pair in pairs)
    assert all(pair.extra["reason"] and pair.extra["detail"] for pair in tables["removed"])
    used = [pair.text.lower() for name in ("train", "valid", "test") for pair in tables[name]]
    assert len(used) == len(set(used)) and tables["valid"] and tables["test"]


@pytest.mark.parametrize("books", [8, 40, 400])
def test_documents_stay_whole_where_there_are_enough(tmp_path, books):
    tables = build(tmp_path, {"a": invented.pairs(800, documents=books)})
    train, valid, test = (documents(tables[name]) for name in ("train", "valid", "test"))
    assert len(train) + len(valid) + len(test) == len(train | valid | test) == books
    assert len(tables["test"]) >= 40 and not Notes.read([tmp_path / "notes"]).warnings


def test_with_few_documents_it_draws_sentences_and_says_so(tmp_path):
    tables = build(
        tmp_path, {"issues": invented.pairs(400, 1, documents=3), "wiki": invented.pairs(400, 2, 80)}
    )
    assert Counter(pair.extra["source"] for pair in tables["test"]) == {"issues": 20, "wiki": 20}
    (warning,) = Notes.read([tmp_path / "notes"]).warnings
    assert "'issues' had too few documents" in warning


def test_the_size_caps_a_large_document_and_its_rest_stays_out_of_training(tmp_path):
    tables = build(tmp_path, {"a": invented.pairs(800, documents=8)}, size=30)
    assert len(tables["test"]) == len(tables["valid"]) == 30
    assert Counter(pair.extra["reason"] for pair in tables["removed"]) == {"held_out_document": 140}


def test_template_siblings_are_never_held_out():
    stubs = [
        Pair(f"Town{chr(97 + n % 26)} is a town of {n * 7} people in the hills.", f"Stub {n}", f"Town{n}")
        for n in range(300)
    ]
    drawn = draw({"wiki": [*stubs, *invented.pairs(100, documents=100)]}, Split())
    assert len(drawn.test) == 20 and not any("town" in pair.text for pair in drawn.test + drawn.valid)


@pytest.mark.parametrize(
    ("typed", "ocr", "size", "scans_held_out"),
    [(200, False, 20, False), (48, False, 12, False), (200, True, 20, True), (10, False, 20, True)],
)
def test_pairs_from_ocr_are_held_out_only_on_request_or_for_want_of_others(
    tmp_path, typed, ocr, size, scans_held_out
):
    pairs = invented.pairs(400)
    for pair in pairs[typed:]:
        pair.extra["ocr"] = "yes"
    tables = build(tmp_path, {"mixed": pairs[:300], "scans": pairs[300:]}, ocr=ocr)
    assert len(tables["test"]) == size and len(tables["train"]) == 400 - 2 * size
    assert any(int(pair.location) >= typed for pair in tables["test"] + tables["valid"]) == scans_held_out
    assert any("read by OCR" in said for said in Notes.read([tmp_path / "notes"]).warnings) == scans_held_out


def test_frozen_sets_outlast_new_data_and_new_settings(tmp_path):
    first = invented.pairs(200, documents=20)
    before = build(tmp_path, {"a": first})
    late = Pair("Found only now in that book.", "Trovata solo ora.", before["test"][0].document)
    after = build(tmp_path, {"new": invented.pairs(2000, 5), "a": [late, *first[::2]]}, share=0.2)
    assert (after["test"], after["valid"]) == (before["test"], before["valid"])
    assert [pair.extra["reason"] for pair in after["removed"] if pair.id == late.id] == ["held_out_document"]
    assert "set split.version to 2" in Notes.read([tmp_path / "notes"]).warnings[0]


def test_a_new_version_draws_anew_and_keeps_the_old(tmp_path):
    first, second, back = (build(tmp_path, {"a": invented.pairs(200)}, version=v)["test"] for v in (1, 2, 1))
    assert first == back != second


@pytest.mark.parametrize("damage", [lambda path: path.write_text("id\n"), lambda path: path.unlink()])
@pytest.mark.parametrize("name", ["test.tsv", "manifest.json"])
def test_a_damaged_store_is_an_error_and_is_not_redrawn(tmp_path, name, damage):
    build(tmp_path, {"a": invented.pairs(50)})
    damage(tmp_path / "store/v1" / name)
    with pytest.raises(ParlataError, match="Restore it from a copy"):
        build(tmp_path, {"a": invented.pairs(50)})


def test_a_store_in_format_1_opens(tmp_path):
    tables = build(
        tmp_path, {"a": invented.pairs(40, documents=20)}, store=ROOT / "tests/stored/split-format-1"
    )
    assert [len(tables[name]) for name in ("train", "valid", "test")] == [36, 2, 2]


def test_too_few_pairs_freeze_nothing(tmp_path):
    with pytest.raises(ParlataError, match="too few"):
        build(tmp_path, {"a": invented.pairs(1)})
    assert not (tmp_path / "store/v1").exists()


def test_outside_test_sets_reach_neither_training_nor_validation(tmp_path):
    pairs = invented.pairs(200)
    tables = build(
        tmp_path, {"a": pairs}, outside=[Pair("Other words.", p.partner_text) for p in pairs[:100]]
    )
    assert all(int(pair.location) >= 100 for pair in tables["train"] + tables["valid"])


def test_monolingual_text_passes_the_same_guard(tmp_path):
    test = build(tmp_path, {"a": invented.pairs(100, documents=20)})["test"][0]
    fresh = invented.pairs(1, seed=9)[0].text
    texts = [
        ("free", f"{fresh} {test.partner_text.upper()}\n{fresh}"),
        (test.document, "Left over in that book."),
    ]
    write_mono(tmp_path / "mono", [MonoText("1", title, "uno", text) for title, text in texts])
    kept, removed = tmp_path / "kept", tmp_path / "removed"
    held_out = ([tmp_path / "test"], ["test"], [tmp_path / "documents"])
    select_sentences([tmp_path / "mono"], ["a"], *held_out, kept, removed, tmp_path / "notes")
    assert [row["text"] for row in read_table(kept)] == [fresh]
    assert [row["reason"] for row in read_table(removed)] == ["leak", "duplicate", "held_out_document"]


def test_many_answers_to_each_prompt_cost_training_no_more_than_the_sets_share(tmp_path):
    prompts = invented.pairs(200, seed=1)
    answers = [
        Pair(answer.text, prompt.partner_text, f"prompt {number}", str(speaker))
        for number, prompt in enumerate(prompts)
        for speaker, answer in enumerate(invented.pairs(8, seed=100 + number))
    ]
    tables = build(tmp_path, {"survey": answers}, share=0.1)
    assert len(tables["train"]) == 0.8 * len(answers)
    assert len(documents(tables["test"])) == len(tables["test"]) == 20
    assert documents(tables["train"]).isdisjoint(documents(tables["test"] + tables["valid"]))
    assert len({pair.location for pair in tables["test"]}) > 4


def is_lost(corpus, line):
    return random.Random(corpus + line).random() < 0.02


def three_ways(folder, count, documents=0, order=("uno-duo", "uno-tre", "tre-duo")):
    """Corpora of the same lines, each of which lost a few in cleaning. Gives their sets' lines."""
    lines = zip(invented.pairs(count, 1, documents), invented.pairs(count, 2), strict=True)
    rows = [({"uno": x.text, "duo": x.partner_text, "tre": y.text}, x.document, x.location) for x, y in lines]
    held_out = {}
    for name in order:
        languages, out = tuple(name.split("-")), folder / name
        kept = (row for row in rows if not is_lost(name, row[2]))
        out.mkdir(exist_ok=True)
        write_pairs(out / "pairs", languages, [Pair(*map(x.get, languages), *place) for x, *place in kept])
        files = [out / file for file in ("valid", "test", "documents", "notes")]
        freeze_split([out / "pairs"], [name], [], languages, Split(), folder / "store" / name, *files)
        held_out[name] = [{pair.location for pair in read_pairs(path)} for path in files[:2]]
    return held_out


@pytest.mark.parametrize("books", [0, 100])
def test_corpora_of_the_same_lines_hold_out_the_same(tmp_path, books):
    first, *others = three_ways(tmp_path, 1000, books).values()
    for sets in others:
        for own, leading in zip(sets, first, strict=True):
            assert len(own & leading) >= 44 and all(is_lost("uno-duo", line) for line in own - leading)


def test_a_new_corpus_follows_the_frozen_sets_of_a_later_one(tmp_path):
    before = three_ways(tmp_path, 400, order=["tre-duo"])
    after = three_ways(tmp_path, 400)
    assert after["tre-duo"] == before["tre-duo"]
    assert all(own <= frozen for own, frozen in zip(after["uno-duo"], before["tre-duo"], strict=True))


def test_a_test_set_that_comes_after_the_freeze_is_held_against_validation(tmp_path):
    pairs = invented.pairs(200)
    build(tmp_path, {"a": pairs}, outside=build(tmp_path, {"a": pairs})["valid"][:3])
    assert "3 frozen validation pairs" in Notes.read([tmp_path / "notes"]).warnings[0]
