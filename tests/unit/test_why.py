"""`parlata why`, on results that the stages' own functions wrote."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import invented
from parlata import ROOT
from parlata.cli import why
from parlata.config.filters import CURATED
from parlata.corpus.clean import clean_pairs
from parlata.corpus.training import select_pairs, select_sentences
from parlata.errors import ParlataError
from parlata.io.files import write_lines
from parlata.io.tables import MonoText, Pair, write_mono, write_pairs
from parlata.people.review.table import gather_corrections
from parlata.sources.bitext import Bitext, Sentence, write_bitexts
from parlata.sources.journal import read_journal
from parlata.sources.wikipedia.articles import Article, write_articles
from parlata.text.keys import folded
from parlata.text.tidy import tidy
from parlata.why.search import Search

LANGUAGES = ("scn", "eng")
PLAIN = Pair(
    "L'acqua è cchiù frisca, a Strauß.", "The water’s cooler in Strauß.", "journal.pdf#1", "p. 2 | p. 3", 0.9
)
COPY = Pair('- "Bibbidi"; bòbbidi, bu!', '- "Bibbidi"; bòbbidi, bu!', "journal.pdf#1", "p. 4 | p. 5")
CHINESE = Pair(
    "今天的天气非常好，我们去公园散步吧。",
    "The weather is fine, so let us walk in the park.",
    "journal.pdf#1",
)
TESTED, VALID, SIBLING, ALONE, *REST = (Pair(*x.texts, "journal.pdf#1") for x in invented.pairs(12))
TESTED.document = SIBLING.document = "journal.pdf#2"
LEAK = Pair(
    f"{REST[0].text} {TESTED.text}", f"{REST[0].partner_text} {REST[1].partner_text}", "journal.pdf#1"
)
HALF = Pair("Chista è la prima mità.", "")
JOINED = Pair(f"{HALF.text} Poi veni la secunna.", "This is the first half, and then the second.")
BARRED = Pair("Tralla lalla là.", "Tralla lalla là.", "journal.pdf#2")
AGAIN = Pair(REST[2].text.upper(), REST[2].partner_text, "journal.pdf#1", "p. 9 | p. 10")
CONFIG = {
    "languages": {"scn": {"sources": {"book": {"type": "journal", "partner": "eng", "path": "journal.pdf"}}}}
}


def build(folder):
    source, corpus, review = (
        folder / "results/scn" / x for x in ("sources/book", "corpus/scn-eng", "review")
    )
    for made in (source / "parts/journal", corpus, review):
        made.mkdir(parents=True, exist_ok=True)
    (folder / "parlata.yaml").write_text(json.dumps(CONFIG))
    sides = (
        [Sentence(x.text, "7", "7") for x in (ALONE, PLAIN, HALF)],
        [Sentence("Mis\ufffdread words.", "8", "8", flaw="glyph")],
    )
    write_bitexts(
        source / "parts/journal/doc.journal.pdf.sentences.jsonl", [Bitext("journal.pdf", ("p.", "p."), sides)]
    )
    write_pairs(
        source / "aligned.tsv",
        LANGUAGES,
        [PLAIN, COPY, CHINESE, TESTED, VALID, SIBLING, LEAK, JOINED, BARRED, *REST, AGAIN],
    )
    write_mono(mono := source / "mono.jsonl", [MonoText("1", "journal.pdf#1", "scn", ALONE.text)])
    for name, pair in (("test", TESTED), ("valid", VALID)):
        write_pairs(
            corpus / f"{name}.tsv", LANGUAGES, [Pair(*pair.texts, extra={"source": "book"})], ["source"]
        )
    write_lines(corpus / "held_out_documents.txt", ["journal.pdf#2"])
    tables, rows, notes = (
        folder.glob("results-store/scn/corrections.*"),
        review / "corrections.tsv",
        folder / "notes",
    )
    gather_corrections({str(x): "" for x in tables}, list(LANGUAGES), ["book"], rows, notes)
    limits = CURATED.model_copy(update={"max_wrong_language": None})
    clean_pairs(
        "book",
        source / "aligned.tsv",
        limits,
        source / "pairs.tsv",
        source / "rejected.tsv",
        notes,
        rows,
        mono,
    )
    held = [corpus / "test.tsv", corpus / "valid.tsv"]
    guard = held, ["scn-eng test", "scn-eng valid"], [corpus / "held_out_documents.txt"]
    select_pairs(
        [source / "pairs.tsv"],
        ["book"],
        LANGUAGES,
        held,
        *guard,
        corpus / "train.tsv",
        corpus / "removed.tsv",
        notes,
    )
    select_sentences(
        [mono], ["book"], *guard, corpus.parent / "mono.tsv", corpus.parent / "mono.removed.tsv", notes
    )


@pytest.fixture
def ask(tmp_path, capsys):
    build(tmp_path)

    def ask(text, *options, found=True):
        assert why.main([text, *(options or ["--directory", str(tmp_path)])]) == found
        return capsys.readouterr().out

    return ask


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "lacqua e CCHIU fri-\nsca",
            "From scn/book, journal.pdf, p. 2 | p. 3, score 0.90.\nIt is a training pair",
        ),
        ("water's cooler in strauss", "eng  The water’s cooler in Strauß.\n"),
        ("the watre's cooler", "This is the nearest.\n\nscn  L'acqua"),
        ("去公园散步", f"scn  {CHINESE.text}"),
        ("我们去公圆散步吧", f"scn  {CHINESE.text}"),
        ("bibbidi bobbidi", "rejected as copy: both sides have the same letters"),
        (TESTED.partner_text, "It is in the frozen test set of scn-eng."),
        (VALID.text, "frozen validation set"),
        (SIBLING.text, "its part of the source is held out"),
        ("tralla lalla", "To keep it would not get it into training: its part"),
        (LEAK.partner_text, f"it contains this line of the scn-eng test set: {TESTED.text}"),
        (AGAIN.text, "p. 9 | p. 10.\nIt is a duplicate: first seen in book."),
        (ALONE.text, "journal.pdf, p. 7.\nNo translation was found for it. It is kept as monolingual text."),
        ("chista e la prima mita xx", "It is a training pair"),
        ("misread words", "The reader doubted it (glyph)"),
        (f"{PLAIN.text} {VALID.text}", "No one text holds all of that"),
    ],
)
def test_a_fragment_as_it_is_typed_gives_its_fate(ask, text, said):
    answer = ask(text)
    assert said in answer and answer.count("\n") < 18
    assert answer.count("From ") == (2 if text == AGAIN.text else 1)


def test_what_the_reader_left_out_is_found_with_its_page(ask, tmp_path):
    shard = tmp_path / "results/scn/sources/book/parts/journal/doc.journal.pdf"
    outputs = (shard.with_name(f"{shard.name}.{name}") for name in ("sentences.jsonl", "layout.json", "json"))
    read_journal([ROOT / "resources/demo/journal.pdf"], ["journal.pdf"], LANGUAGES, None, *outputs)
    answer = ask("lu mercatu")
    assert "The reader left it out, as: heading." in answer and answer.endswith("keep,,,book,journal.pdf\n")


@pytest.mark.parametrize(("name", "opening"), [("csv", ""), ("csv", "action;eng\n"), ("tsv", "")])
def test_the_row_that_is_given_does_what_it_says(ask, tmp_path, name, opening):
    table = tmp_path / f"results-store/scn/corrections.{name}"
    table.parent.mkdir(parents=True)
    table.write_text(opening)
    rows = ["".join(ask(text).splitlines(True)[-2:]) for text in ("bibbidi", "cooler", ALONE.text)]
    rows[2] = rows[2].replace(ALONE.text + rows[2][6], f"{ALONE.text}{rows[2][6]}{ALONE.partner_text}")
    table.write_text(opening + "".join(rows), encoding="utf-8")
    assert "has changed since the last run" in ask("bibbidi")
    build(tmp_path)
    place = f"corrections.{name}, row {2 + bool(opening)}"
    assert f"kept by {place}.\nIt is a training pair" in ask("bibbidi")
    assert "It was dropped by corrections." in (answer := ask("cooler")) and "To undo that" in answer
    assert "It is a training pair" in ask(ALONE.partner_text)


def test_a_fixed_pair_is_found_in_both_wordings(ask, tmp_path):
    (tmp_path / "results-store/scn").mkdir(parents=True)
    write_lines(
        tmp_path / "results-store/scn/corrections.tsv",
        ["action\teng\tfix eng", f"fix\t{PLAIN.partner_text}\tThe sea is warmer here."],
    )
    build(tmp_path)
    assert ask("sea is warmer") == ask("cooler") and f"was  {PLAIN.partner_text}" in ask("cooler")


def test_a_wiki_and_plain_text_are_followed_too(ask, tmp_path):
    wiki = {"type": "wikipedia", "partner": "eng", "date": "20250101"}
    sources = {"wiki": wiki, "tales": {"type": "monolingual", "path": "tales.txt"}}
    (tmp_path / "parlata.yaml").write_text(json.dumps({"languages": {"scn": {"sources": sources}}}))
    texts = {
        "wiki": MonoText("partner-1", "Mungibeddu", "eng", "Etna is a volcano."),
        "tales": MonoText("1", "tales.txt", "scn", f"{ALONE.text} {TESTED.text}"),
    }
    folder, corpus = tmp_path / "results/scn/sources", tmp_path / "results/scn/corpus"
    for name, text in texts.items():
        (folder / name / "wikipedia").mkdir(parents=True)
        (folder / name / "aligned.tsv").touch()
        write_mono(folder / name / "mono.jsonl", [text])
    article = Article("1", "1", "Mount Etna", ["It was never sampled.", texts["wiki"].text])
    write_articles(folder / "wiki/wikipedia/partner.jsonl", [article])
    guard = [corpus / "scn-eng/test.tsv"], ["flores"], []
    outputs = corpus / "mono.tsv", corpus / "mono.removed.tsv", tmp_path / "notes"
    select_sentences([folder / name / "mono.jsonl" for name in texts], list(texts), *guard, *outputs)
    answer = ask("etna is a")
    assert "the article Mount Etna, sentence 2." in answer and answer.endswith("volcano.,wiki,Mungibeddu\n")
    assert "not among the monolingual text" in ask("never sampled")
    assert ask(ALONE.text).endswith(f"action,scn,fix scn\ndrop,{ALONE.text},\n")
    assert "repeats this line of the test set flores" in ask(TESTED.text).partition("scn/tales")[2]


def test_several_matches_and_none(ask):
    answer = ask("the w")
    assert "1 other text matches." in answer and answer.startswith("scn  L'acqua")
    answer = ask("The weather was bad and we stayed in the park", found=False)
    assert "not in the results" in answer and CHINESE.partner_text in answer
    with pytest.raises(ParlataError, match="no letter or digit"):
        ask("?!")


def test_an_unfinished_run_tells_how_far_the_text_got(ask, tmp_path):
    for gone, said in (
        ("corpus/scn-eng/train.tsv", "the corpus has not been built"),
        ("sources/book/pairs.tsv", "has not been cleaned yet"),
        ("sources/book/aligned.tsv", "the run has not got further"),
    ):
        (tmp_path / "results/scn" / gone).unlink()
        assert said in (answer := ask("acqua")) and f"run `parlata corpus --directory={tmp_path}`" in answer
    assert "not been read to the end: book (scn)" in ask("bibbidi", found=False)


def test_another_config_is_followed(ask, tmp_path):
    (tmp_path / "other.yaml").write_text(json.dumps(CONFIG | {"results": "elsewhere"}))
    options = "--directory", str(tmp_path), "--configfile", str(tmp_path / "other.yaml")
    with pytest.raises(ParlataError, match="elsewhere"):
        ask("acqua", *options)
    (tmp_path / "results").rename(tmp_path / "elsewhere")
    assert f"{tmp_path}/elsewhere-store/scn/corrections.csv" in ask("acqua", *options)


@settings(max_examples=60)
@given(
    st.lists(st.text(st.characters(codec="utf-8"), max_size=30).map(tidy), min_size=1, max_size=5), st.data()
)
def test_any_part_of_a_line_in_any_script_finds_it(tmp_path_factory, lines, data):
    write_lines(path := tmp_path_factory.getbasetemp() / "lines", lines)
    line = data.draw(st.sampled_from(lines))
    fragment = line[data.draw(st.slices(len(line))).start :]
    assert not folded(fragment) or line in Search(fragment).lines(path)
