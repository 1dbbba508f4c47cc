import bz2
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dumps
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import read_table
from parlata.sources.wikipedia.articles import Article, read_articles, write_articles
from parlata.sources.wikipedia.multistream import find_streams
from parlata.sources.wikipedia.read import read_partner, read_wiki
from parlata.sources.wikipedia.sql import read_rows
from support import shared

PAGES = [
    (1, "Lago", "Il lago gela."),
    (2, "Sale & pepe: storia", "Il sale costa."),
    (3, "Monte", "Nessuno lo cerca."),
    (4, "Stagno", "#RINVIA [[Laghetto]]", 0, "Laghetto"),
    (5, "Laghetto", "#rinvia [[lago#Piccoli]]"),
    (6, "Giro", "#REDIRECT [[Giro]]", 0, "Giro"),
    (7, "Mercurio", "{{Disambigua}} È un pianeta."),
    (8, "Template:Box", "Non è una voce.", 10),
    (9, "Vuota", ""),
    (10, "Val d'Aosta", "La valle è alta."),
]
LINKS = ["stagno", "Sale_&_pepe: storia", "Val d'Aosta#Clima", "Giro", "Sparita", "Mercurio"]
COLUMNS = ("ll_from", "ll_lang", "ll_title")


def single(name, pack):
    def write(folder):
        (folder / name).write_bytes(pack(dumps.plain_dump(PAGES)))
        return [folder / name], []

    return write


def multistream(folder, pages=PAGES, suffix=""):
    dump, index = folder / f"articles{suffix}.xml-p1p9.bz2", folder / f"articles-index{suffix}.txt-p1p9.bz2"
    dumps.write_multistream(
        dump, index, [dumps.pack_stream(pages[n : n + 2]) for n in range(0, len(pages), 2)]
    )
    return [dump], [index]


def parts_in_a_folder(folder):
    (folder / "parts").mkdir()
    multistream(folder / "parts", PAGES[:3], "9")
    multistream(folder / "parts", PAGES[3:], "10")
    return [folder / "parts"], []


FORMS = {
    "plain": single("all.xml", bytes),
    "gzip": single("all.xml.gz", gzip.compress),
    "bzip2": single("all.xml.bz2", bz2.compress),
    "multistream": multistream,
    "multistream without its index": lambda folder: (multistream(folder)[0], []),
    "parts": parts_in_a_folder,
}


def pair(folder, dump, index, links=LINKS, prefix="it", threads=1):
    """Which of our pages 1 to 7 has which partner, the partners, and the counts."""
    write_articles(folder / "own", (Article(str(n), "1", "Title", []) for n in range(1, 8)))
    rows = [(n, code, title) for n, title in enumerate(links, start=1) for code in ("fr", "it")]
    (folder / "links.sql").write_bytes(dumps.langlinks(rows))
    outputs = folder / "partner", folder / "pairs", folder / "notes"
    read_partner("ita", prefix, folder / "own", folder / "links.sql", dump, index, [], *outputs, threads)
    paired = {row["id"]: row["partner_id"] for row in read_table(outputs[1])}
    return paired, {a.id: a for a in read_articles(outputs[0])}, Notes.read([outputs[2]]).counts


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_dump_pairs_the_same_articles(tmp_path, form, threads):
    paired, partners, counts = pair(tmp_path, *FORMS[form](tmp_path), threads=threads)
    assert paired == {"1": "1", "2": "2", "3": "10"}
    assert partners.keys() == {"1", "2", "10"}
    assert partners["2"] == Article("2", "9002", "Sale & pepe: storia", ["Il sale costa."])
    assert counts["article links"] == {"paired": 3, "dangling": 2, "partner_disambiguation": 1, "none": 1}


@pytest.mark.parametrize("form", FORMS)
def test_every_page_is_counted(tmp_path, form):
    read_wiki("ita", FORMS[form](tmp_path)[0], [], tmp_path / "out", tmp_path / "notes", threads=1)
    assert [article.id for article in read_articles(tmp_path / "out")] == ["1", "2", "3", "10"]
    counts = Notes.read([tmp_path / "notes"]).counts["pages"]
    assert counts == {"kept": 4, "redirect": 3, "disambiguation": 1, "not_an_article": 1, "empty": 1}


def test_the_index_skips_unwanted_streams(tmp_path):
    beyond_reading_ahead = (99, "Lunga", "lunga " * 500_000)
    (dump,), (index,) = multistream(tmp_path, [beyond_reading_ahead, *PAGES])
    (unwanted,) = find_streams(dump, index, {"Monte"})
    content = bytearray(dump.read_bytes())
    content[unwanted.start + 60] ^= 0xFF
    dump.write_bytes(content)
    assert pair(tmp_path, [dump], [index], ["Lago"])[0] == {"1": "1"}
    with pytest.raises(ParlataError, match="does not fit its index"):
        pair(tmp_path, [dump], [index], ["Monte"])


@pytest.mark.parametrize("form", [form for form in FORMS if form != "parts"])
def test_a_dump_cut_anywhere_is_an_error(tmp_path, form):
    (dump,), index = FORMS[form](tmp_path)
    whole = dump.read_bytes()
    between_streams = [
        at for at in range(len(whole)) if whole.startswith((b"BZh9", b"  <page>", b"</media"), at)
    ]
    for size in {*range(0, len(whole) - 1, len(whole) // 12), *between_streams}:
        dump.write_bytes(whole[:size])
        with pytest.raises(ParlataError, match=dump.name):
            pair(tmp_path, [dump], index, ["Lago"])


@pytest.mark.parametrize("lines", [0, 4, 9])
def test_a_short_index_is_an_error(tmp_path, lines):
    dump, (index,) = multistream(tmp_path)
    index.write_bytes(bz2.compress(b"".join(bz2.decompress(index.read_bytes()).splitlines(True)[:lines])))
    with pytest.raises(ParlataError, match="does not fit its index"):
        pair(tmp_path, dump, [index])


def test_wrong_files_are_named(tmp_path):
    dump, index = multistream(tmp_path)
    with pytest.raises(ParlataError, match=r"index.* is not a MediaWiki XML dump"):
        pair(tmp_path, index, [])
    with pytest.raises(ParlataError, match="is not a multistream index"):
        pair(tmp_path, dump, dump)
    with pytest.raises(ParlataError, match="2 parts but 1 index"):
        pair(tmp_path, dump * 2, index)
    with pytest.raises(ParlataError, match=r"no link to the wiki 'de'\. It links to fr, it"):
        pair(tmp_path, dump, index, prefix="de")
    (tmp_path / "other.xml").write_bytes(dumps.plain_dump(PAGES, wiki="otherwiki"))
    with pytest.raises(ParlataError, match="two wikis"):
        pair(tmp_path, [tmp_path], [])
    with pytest.raises(ParlataError, match="not the SQL dump of a table with the column ll_from"):
        list(read_rows(dump[0], COLUMNS))


@given(titles=st.lists(st.text("a '\"\\(),;\nè", max_size=12), max_size=5), row_per_line=st.booleans())
def test_sql_rows_come_back_as_written(tmp_path_factory, titles, row_per_line):
    path = tmp_path_factory.getbasetemp() / "rows.sql"
    path.write_bytes(dumps.langlinks([(n, "it", title) for n, title in enumerate(titles)], row_per_line))
    found = [(title.decode(), int(page)) for title, page in read_rows(path, ("ll_title", "ll_from"))]
    assert found == [(title, n) for n, title in enumerate(titles)]


@pytest.mark.parametrize("row_per_line", [False, True])
def test_sql_cut_among_its_rows_is_an_error(tmp_path, row_per_line):
    whole = dumps.langlinks([(1, "it", "Uno (a),(b)"), (2, "it", "Due")], row_per_line)
    for size in range(whole.index(b"INSERT") + 1, len(whole) - 1):
        (tmp_path / "cut.sql").write_bytes(whole[:size])
        with pytest.raises(ParlataError, match=r"cut\.sql"):
            list(read_rows(tmp_path / "cut.sql", COLUMNS))


def test_a_real_table_is_read_whole():
    path = shared("data/wiki/wikidatawiki-2017-langlinks.sql.gz")
    italian = sum(prefix == b"it" for _, prefix, _ in read_rows(path, COLUMNS))
    assert italian == gzip.decompress(path.read_bytes()).count(b",'it','") > 0


def test_a_real_index_leads_to_its_pages():
    dump = shared("data/wiki/enwiktionary-20150224-pages-articles-multistream.xml.bz2")
    index = shared("data/wiki/enwiktionary-20150224-pages-articles-multistream-index.txt.bz2")
    titles = {"Dictionary", "Wiktionary:Welcome, newcomers"}
    assert {page.title for stream in find_streams(dump, index, titles) for page in stream.pages()} == titles


def test_a_folder_that_lacks_a_part_is_refused(tmp_path):
    [folder], _ = parts_in_a_folder(tmp_path)
    (folder / "articles10.xml-p1p9.bz2").rename(folder / "articles10.xml-p20p29.bz2")
    with pytest.raises(ParlataError, match=r"lacks the part of the dump between articles9\..* articles10\."):
        pair(tmp_path, [folder], [])
