"""Write dumps in Wikimedia's formats, for tests and benchmarks."""

import bz2
from xml.sax.saxutils import escape, quoteattr

FOOTER = b"</mediawiki>\n"


def header(wiki="testwiki", **namespaces):
    keys = {"file": 6, "template": 10, "category": 14}
    named = "".join(f'<namespace key="{keys[kind]}">{name}</namespace>' for kind, name in namespaces.items())
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f'<siteinfo><dbname>{wiki}</dbname><namespaces><namespace key="0" />{named}</namespaces></siteinfo>\n'
    ).encode()


def page(page_id, title, text, namespace=0, redirect=None):
    """Its revision's id is 9000 more than its own."""
    target = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return (
        f"  <page>\n<title>{escape(title)}</title><ns>{namespace}</ns><id>{page_id}</id>{target}\n"
        f"<revision><id>{page_id + 9000}</id><timestamp>2026-01-01T00:00:00Z</timestamp>"
        "<contributor><username>Bot</username><id>1</id></contributor><model>wikitext</model>"
        f'<text xml:space="preserve">{escape(text)}</text></revision>\n  </page>\n'
    ).encode()


def plain_dump(pages, **namespaces):
    """`pages` are the arguments of `page`."""
    return header(**namespaces) + b"".join(page(*arguments) for arguments in pages) + FOOTER


def pack_stream(pages):
    """A compressed stream, and the `id:title` of its pages."""
    packed = bz2.compress(b"".join(page(*arguments) for arguments in pages))
    return packed, [f"{page_id}:{escape(title)}" for page_id, title, *_ in pages]


def write_multistream(dump, index, streams):
    with dump.open("wb") as out, bz2.open(index, "wt", encoding="utf-8") as lines:
        out.write(bz2.compress(header()))
        for packed, entries in streams:
            lines.writelines(f"{out.tell()}:{entry}\n" for entry in entries)
            out.write(packed)
        out.write(bz2.compress(FOOTER))


def sql_string(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def langlinks(rows, row_per_line=True):
    """`rows` are (page id, prefix, title)."""
    values = [f"({page_id},{sql_string(prefix)},{sql_string(title)})" for page_id, prefix, title in rows]
    joined = "\n" + ",\n".join(values) if row_per_line else " " + ",".join(values)
    return (
        "CREATE TABLE `langlinks` (\n  `ll_from` int(10) unsigned NOT NULL DEFAULT 0,\n"
        "  `ll_lang` varbinary(35) NOT NULL DEFAULT '',\n  `ll_title` varbinary(255) NOT NULL DEFAULT '',\n"
        "  PRIMARY KEY (`ll_from`,`ll_lang`)\n) ENGINE=InnoDB;\n"
        + (f"INSERT INTO `langlinks` VALUES{joined};\n" if rows else "")
    ).encode()
