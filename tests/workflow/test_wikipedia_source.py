"""Wikipedia sources and rescored tables, through the workflow."""

import bz2
import gzip
import json
import subprocess
import sys

import pytest

import dumps
from parlata import ROOT
from parlata.io.tables import read_mono, read_pairs, write_table
from parlata.sources.wikipedia.articles import read_articles
from parlata.text.unmatched import pieces
from server import serving
from support import shared, workflow

DEMO = ROOT / "resources" / "demo"
LOCAL = {
    "type": "wikipedia",
    "partner": "ita",
    "dump": str(DEMO / "pmswiki.xml"),
    "langlinks": str(DEMO / "pmswiki-langlinks.sql"),
    "partner_dump": str(DEMO / "itwiki.xml"),
}
SOURCE = "results/pms/sources/wiki"


@pytest.fixture
def project(tmp_path, labse):
    """A working directory with downloads of its own, which hold the shared encoder."""
    folder = tmp_path / "pròva mia"
    (folder / "downloads" / "encoders").mkdir(parents=True)
    (folder / "downloads" / "encoders" / labse.name).symlink_to(labse)
    return folder


def config(source, **keys):
    return {"languages": {"pms": {"sources": {"wiki": source}}}, **keys}


def publish_demo(server):
    """The Piedmontese wiki as a classic dump, and the Italian one as an export."""
    ours, theirs = (bz2.compress((DEMO / f"{wiki}.xml").read_bytes()) for wiki in ("pmswiki", "itwiki"))
    links = gzip.compress((DEMO / "pmswiki-langlinks.sql").read_bytes())
    jobs = {
        "articlesdump": {"pmswiki-20260101-pages-articles.xml.bz2": ours},
        "langlinkstable": {"pmswiki-20260101-langlinks.sql.gz": links},
    }
    server.publish("pmswiki", "20260101", jobs)
    server.export("itwiki", "2026-01-01", {"itwiki-2026-01-01-p1p99.xml.bz2": theirs})


def test_from_a_date_to_pairs_and_monolingual_text(project):
    italian = "/other/mediawiki_content_current/itwiki/2026-01-01/xml/bzip2/itwiki-2026-01-01-p1p99.xml.bz2"
    source = {"type": "wikipedia", "partner": "ita", "date": "latest"}
    with serving() as server:
        publish_demo(server)
        server.faults[italian] = [500, (429, {"Retry-After": 1})]
        settings = config(source, wikimedia={"mirror": server.url})
        settings["languages"]["ita"] = {"sources": {"wiki": {"type": "wikipedia", "date": 20260101}}}
        workflow(project, f"{SOURCE}/pairs.tsv", "--dry-run", config=settings)
        assert not server.requests
        workflow(project, "fetch")
        assert [headers.get("Range") for _, headers in server.asked(italian)] == [
            None,
            "bytes=500-",
            "bytes=500-",
        ]
    workflow(project, f"{SOURCE}/pairs.tsv", "results/ita/sources/wiki/mono.jsonl")

    pairs = list(read_pairs(project / SOURCE / "pairs.tsv"))
    assert len(pairs) > 60
    assert all(pair.document and pair.extra["revision"] and pair.extra["partner_revision"] for pair in pairs)
    unmined = list(read_mono(project / SOURCE / "mono.jsonl"))
    for side, language in enumerate(("pms", "ita")):
        left = {line for text in unmined if text.language == language for line in text.text.split("\n")}
        assert left and left.isdisjoint(pair.texts[side] for pair in pairs)
    titles = {article.title for article in read_articles(project / SOURCE / "wikipedia/own.jsonl")}
    assert {text.title for text in unmined} <= titles
    assert {text.language for text in read_mono(project / "results/ita/sources/wiki/mono.jsonl")} == {"ita"}
    reading = (project / SOURCE / "reading.json").read_text()
    assert "itwiki-2026-01-01-p1p99" in reading
    assert "months old" in reading

    source["filters"] = {"min_score": 0.9999}
    planned = workflow(project, f"{SOURCE}/pairs.tsv", "--dry-run", config=settings)
    assert "clean_pairs" in planned
    assert "mine_articles" not in planned


def test_stubs_are_capped_and_conflicts_and_copies_rejected(project):
    towns = [(n, f"Borgh{letter}", 200 + 7 * n) for n, letter in enumerate("abcdefgi", start=1)]
    ours = "{} a l'é un comun dël Piemont con {} abitant.".format
    theirs = "{} è un comune del Piemonte con {{{{formatnum:{}}}}} abitanti.".format
    quote = "The river was frozen for the whole of that winter."
    own = [(n, name, ours(name, size)) for n, name, size in towns] + [(9, "Fium", quote)]
    partner = [(n, name, theirs(name, size + (n > 6))) for n, name, size in towns] + [(9, "Fium", quote)]
    unlinked = [(10 + n, f"Cà{name}", f"Cà{name} a l'é na borgà sensa scòla.") for n, name, _ in towns]
    (project / "own.xml").write_bytes(dumps.plain_dump(own + unlinked))
    (project / "partner.xml").write_bytes(dumps.plain_dump(partner))
    (project / "links.sql").write_bytes(dumps.langlinks([(n, "it", name) for n, name, _ in own]))
    source = LOCAL | {"dump": "own.xml", "partner_dump": "partner.xml", "langlinks": "links.sql", "shards": 2}
    workflow(project, f"{SOURCE}/pairs.tsv", config=config(source))

    cleaning = json.loads((project / SOURCE / "cleaning.json").read_bytes())["counts"]["pairs"]
    assert cleaning == {"kept": 3, "template": 3, "number_conflict": 2, "copy": 1}
    reading = json.loads((project / SOURCE / "reading.json").read_bytes())["counts"]
    assert reading["monolingual sentences"] == {"mined": 9, "kept": 3, "template": 5}


def test_the_published_method_gives_every_sentence_its_nearest(project):
    sentences = ["Ël gat a deurm an sël let tut ël dì.", "Ël gat a deurm an sël let tuta la neuit."]
    (project / "own.xml").write_bytes(dumps.plain_dump([(1, "Gat", " ".join([*sentences, "Turin."]))]))
    partner = f"Oggi piove molto forte in città. {sentences[0]}"
    (project / "partner.xml").write_bytes(dumps.plain_dump([(1, "Gatto", partner)]))
    (project / "links.sql").write_bytes(dumps.langlinks([(1, "it", "Gatto")]))
    files = {"dump": "own.xml", "partner_dump": "partner.xml", "langlinks": "links.sql"}
    workflow(project, f"{SOURCE}/pairs.tsv", config=config(LOCAL | files | {"method": "cosine"}))
    kept = [pair.texts for pair in read_pairs(project / SOURCE / "pairs.tsv")]
    assert kept == [(sentence, sentences[0]) for sentence in sentences]
    (rejected,) = read_pairs(project / SOURCE / "rejected.tsv")
    assert "min_score 0.85" in rejected.extra["detail"]


def test_a_noisy_table_is_rescored(project):
    true = [
        ("Ël treno a part da la stassion a eut ore.", "Il treno parte dalla stazione alle otto."),
        ("Mia seur a travaja ant na botega ëd lìber.", "Mia sorella lavora in un negozio di libri."),
        ("La fiòca a l'ha coatà tute le montagne.", "La neve ha coperto tutte le montagne."),
    ]
    added = " e conserva numerosi affreschi medievali"
    false = [
        ("Ij pom ëd nòst giardin a son madur.", "Il consiglio ha approvato il nuovo bilancio."),
        ("Doman i andoma a trové nòstra nòna.", "Questo ponte fu costruito dai soldati."),
        ("La cesa dël pais a l'é dedicà a san Pé.", f"La chiesa del paese è dedicata a san Pietro{added}."),
    ]
    write_table(project / "noisy.tsv", ["pms", "ita"], true + false)
    source = {"type": "parallel", "partner": "ita", "path": "noisy.tsv", "rescore": True}
    workflow(project, f"{SOURCE}/pairs.tsv", config=config(source))
    assert [pair.texts for pair in read_pairs(project / SOURCE / "pairs.tsv")] == true
    rejected = list(read_pairs(project / SOURCE / "rejected.tsv"))
    marked = pieces(rejected[-1].partner_text, rejected[-1].extra["partner_unmatched"])
    assert "numerosi affreschi medievali" in "".join(piece for piece, mark in marked if mark)
    assert [pair.texts for pair in rejected] == false
    assert [pair.extra["reason"] for pair in rejected[:2]] == ["low_score"] * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "precision", "recall"), [("scn", 0.97, 0.93), ("pms", 0.96, 0.82), ("ayr", 0.92, 0.70)]
)
def test_accuracy_on_the_reference_wikis(project, language, precision, recall):
    folder = shared(f"bench/wiki-{language}")
    names = {
        "dump": f"{language}wiki*.xml.bz2",
        "langlinks": "*.sql.gz",
        "partner_dump": "itwiki*.xml.bz2",
        "partner_index": "itwiki*.txt.bz2",
    }
    source = LOCAL | {key: str(next(folder.glob(name))) for key, name in names.items()}
    sources = {"wiki": source}
    if language == "ayr":  # The encoder does not know it. The wiki has none of these lines.
        sides = (
            shared(f"data/flores200/{code}_Latn.dev").read_text().splitlines() for code in ("ayr", "ita")
        )
        write_table(project / "known.tsv", ["ayr", "ita"], list(zip(*sides, strict=True))[-380:])
        sources["known"] = {"type": "parallel", "partner": "ita", "path": "known.tsv"}
    pairs = f"results/{language}/sources/wiki/pairs.tsv"
    workflow(project, pairs, config={"languages": {language: {"sources": sources}}})
    scorer = [sys.executable, shared("bench/score_pairs.py"), folder / "gold.tsv", project / pairs]
    scores = json.loads(subprocess.check_output(scorer))
    assert scores["precision"] >= precision
    assert scores["recall"] >= recall
