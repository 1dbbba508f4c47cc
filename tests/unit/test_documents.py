"""Documents keep their structure, with functions standing in for models and with a real one."""

import codecs
import io
import random
import re
import shutil
import subprocess
import zipfile

import docx
import lxml.html
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from translate.storage.pypo import pofile

from parlata import ROOT
from parlata.documents import command
from parlata.documents.html import translated_html
from parlata.documents.kinds import WRITERS
from parlata.documents.passages import Kind, Piece, Translator, joined
from parlata.errors import ParlataError
from parlata.models.protection import ProtectedLine
from parlata.text.tidy import tidy
from support import shared

MODEL = ROOT / "tests/stored/model-format-1"
SICILIAN = {"casa": "casuzza", "bella": "bedda", "mare": "mari", "Il": "Lu", "il": "lu", "Apri": "Grapi"}


def standing_in(model, read=None, direction=("ita", "scn")):
    """A translator around a function, protected as a real model is. `read` collects what it is shown."""

    def lines(texts):
        protected = [ProtectedLine(tidy(text)) for text in texts]
        if read is not None:
            read.extend(line.text for line in protected)
        return [tidy(line.restore(model(line.text))) for line in protected]

    return Translator(lines, direction)


def word_for_word(text):
    return re.sub(r"\w+", lambda word: SICILIAN.get(word[0], word[0]), text)


def careless(seed):
    """It drops, repeats and shuffles words, and writes signs that mean something in markup."""
    rng = random.Random(seed)
    return lambda text: " ".join(
        rng.choices([*text.split(), "*a", "[b", "c<d", "1.", "-", "#", "e|f"], k=rng.randint(0, 12))
    )


@pytest.fixture
def through(tmp_path):
    def translate(name, content, model=word_for_word, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return WRITERS[(tmp_path / name).suffix](tmp_path / name, standing_in(model, **options))

    return translate


PIECES = st.lists(
    st.sampled_from(
        [Piece(text) for text in ("la casa", " ", "è bella. ", "Il", "\n", "<0>", "{0}", "<", "`")]
    )
    | st.builds(Piece, st.sampled_from("ABCDEFG").map("§{}".format), st.sampled_from(list(Kind)[1:])),
    max_size=14,
)


@given(PIECES, st.integers(), st.booleans())
def test_markup_keeps_its_order_and_things_survive_any_model(pieces, seed, is_protected):
    model = careless(seed)
    unprotected = Translator(lambda lines: list(map(model, lines)), ("ita", "scn"))
    (result,) = (standing_in(model) if is_protected else unprotected).pieces([pieces])
    for kinds, arrange in (({Kind.MARKUP, Kind.SPACE, Kind.BREAK}, list), ({Kind.THING}, sorted)):
        before, after = (arrange(one.text for one in own if one.kind in kinds) for own in (pieces, result))
        assert before == after
    assert joined(result).count("\n") == joined(pieces).count("\n")


MARKDOWN = """\
---
title: casa
---
Il mare
=======

## La *casa* ## 

Il **mare** e la [casa](http://x.org/casa_bella "casa") sono
  molto _belli_, con `casa` e <code>mare</code>.[^casa]  
Vedi [mare], <https://x.org/mare> &amp; x.org/a_casa_b.

> 1. [x] La casa è
bella
>    - ![Il mare](mare.png)

| casa | casa |
|---|--:|
| a \\| mare | `b \\| mare` |

```
casa
```

<div title="casa">
  <p>La <b>casa</b></p>
</div>

[mare]: http://x.org/mare
[^casa]: casa
"""  # noqa: W291
MARKDOWN_DONE = """\
---
title: casa
---
Lu mari
=======

## La *casuzza* ## 

Lu **mari** e la [casuzza](http://x.org/casa_bella "casa") sono
  molto _belli_, con `casa` e <code>mare</code>.[^casa]  
Vedi [mari][mare], <https://x.org/mare> &amp; x.org/a_casa_b.

> 1. [x] La casuzza è
bedda
>    - ![Lu mari](mare.png)

| casuzza | casuzza |
|---|--:|
| a \\| mari | `b \\| mare` |

```
casa
```

<div title="casuzza">
  <p>La <b>casuzza</b></p>
</div>

[mare]: http://x.org/mare
[^casa]: casuzza
"""  # noqa: W291


def test_markdown_changes_only_in_its_text_and_wrapped_sentences_are_read_whole(through):
    read = []
    assert through("a.md", MARKDOWN, read=read).decode() == MARKDOWN_DONE
    assert "La casa è bella" in read


def test_line_ends_and_the_byte_order_mark_are_kept(through):
    saved, done = (text.replace("\n", "\r\n").encode("utf-8-sig") for text in (MARKDOWN, MARKDOWN_DONE))
    assert through("a.md", saved) == done


def markdown_structure(text):
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    kept = (one.attrGet("href") or one.content for one in inline if one.type in ("link_open", "code_inline"))
    return [token.type for token in tokens], sorted(kept)


@settings(max_examples=40)
@given(st.integers())
def test_no_model_changes_the_blocks_links_or_code_of_markdown(tmp_path_factory, seed):
    path = tmp_path_factory.getbasetemp() / "any.md"
    source = MARKDOWN.replace("[^casa]", "")
    path.write_text(source)
    result = WRITERS[".md"](path, standing_in(careless(seed))).decode()
    assert markdown_structure(result) == markdown_structure(source)


@pytest.mark.parametrize("name", ["README.md", "docs/people.md", "docs/formats.md"])
def test_a_model_that_copies_gives_our_own_pages_back(through, name):
    source = (ROOT / name).read_text()
    assert through("a.md", source, lambda text: text).decode() == source


@pytest.mark.parametrize(
    ("page", "result"),
    [
        ("<P class=casa>Il <B>mare</B>,<br>casa", "<P class=casa>Lu <B>mari</B>,<br>casuzza"),
        ("<html lang=it><title>casa</title>", '<html lang="scn"><title>casuzza</title>'),
        ("<img src=casa alt='Il \"mare\"'>", '<img src=casa alt="Lu &quot;mari&quot;">'),
        ("<b>c</b>asa bella", "<b>casuzza</b> bedda"),
        ("casa &lt;b&gt; &amp; citt&agrave;", "casuzza &lt;b&gt; &amp; città"),
        (
            "casa <i translate=no>casa <i>e</i> mare</i> mare",
            "casuzza <i translate=no>casa <i>e</i> mare</i> mari",
        ),
        ("<p translate=no>casa<p>casa", "<p translate=no>casa<p>casuzza"),
        ("<![x]>casa <a title='casa", "<![x]>casuzza <a title='casa"),
        ("<script>casa<b</script><pre>casa</pre><!-- casa -->", None),
    ],
)
def test_html_changes_only_in_its_text(page, result):
    assert translated_html([page], standing_in(word_for_word)) == [result or page]


FRAGMENTS = (
    "casa~ ~\n~\n\n~*~[~](u)~![~`~<b>~</b>~<div>~> ~- ~|~\n|-|-|\n~&#10;~\xa0~<!--~<![~<code>~<a title='~&"
)


@given(st.lists(st.sampled_from(FRAGMENTS.split("~"))), st.sampled_from([".md", ".html"]), st.integers())
def test_no_jumble_of_markup_is_too_much(tmp_path_factory, fragments, suffix, seed):
    path = tmp_path_factory.getbasetemp() / f"jumble{suffix}"
    path.write_text(source := "".join(fragments) + "\n")
    assert WRITERS[suffix](path, standing_in(careless(seed))).count(b"\n") == source.count("\n")


def test_a_page_keeps_its_encoding_and_a_menu_s_links_are_read_apart(through):
    page, read = '<meta charset="iso-8859-1"><a href=a>città</a> <a href=b>mare</a>', []
    result = through("a.html", page.encode("latin-1"), lambda text: f"{text}ḍ", read=read)
    assert result == page.replace("</a>", "&#7693;</a>").encode("latin-1") and read == ["città", "mare"]


def test_a_real_page_keeps_its_elements_whatever_the_model_writes(through):
    source = shared("data/formats/glosa_spanish.html").read_bytes()
    pages = map(lxml.html.fromstring, (source, through("a.html", source, careless(1))))
    before, after = ([(element.tag, element.get("href")) for element in page.iter()] for page in pages)
    assert before == after


def test_a_word_document_keeps_its_looks_and_its_other_parts(through):
    document, saved, read = docx.Document(), io.BytesIO(), []
    document.add_heading("Il mare", 1)
    paragraph = document.add_paragraph()
    for text, is_bold in (("La ca", None), ("sa è ", None), ("molto bella", True), (".\tIl mare", None)):
        paragraph.add_run(text).bold = is_bold
    document.add_table(1, 2).cell(0, 1).text = "casa <&>"
    document.sections[0].header.paragraphs[0].text = "mare"
    document.add_picture(str(ROOT / "docs/report.png"))
    document.save(saved)
    written = io.BytesIO(through("a.docx", saved.getvalue(), read=read))
    result = docx.Document(written)
    heading, body, _ = result.paragraphs
    assert (heading.text, heading.style.name) == ("Lu mari", "Heading 1")
    assert body.text == "La casuzza è molto bedda.\tLu mari" and "La casa è molto bella." in read
    assert [run.text for run in body.runs if run.bold] == ["molto bedda"]
    assert result.tables[0].cell(0, 1).text == "casuzza <&>"
    assert result.sections[0].header.paragraphs[0].text == "mari"
    assert len(result.inline_shapes) == 1
    assert zipfile.ZipFile(written).namelist() == zipfile.ZipFile(saved).namelist()


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{0}\n\n2\n00:00:02,000 --> 00:00:03,000\n{1}\n- {2}\n"),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE casa\n\ncasa\n00:01.000 --> 00:02.000 align:start\n<v casa>{0}\n\n"
            "00:02.000 --> 00:03.000\n<i>{1}</i>\n[{2}]\n",
        ),
        (
            "a.ass",
            "[Script Info]\nTitle: casa\n\n[V4+ Styles]\n\n[Events]\n"
            "Dialogue: 0,0:00:01.00,0:00:02.00,casa,,0,0,0,,{{\\an8}}{0}\n"
            "Dialogue: 0,0:00:02.00,0:00:03.00,casa,,0,0,0,,{1}\\N- {2}\n",
        ),
    ],
)
def test_a_sentence_over_two_cues_is_read_whole_and_shared_out(through, name, template):
    read = []
    result = through(name, template.format("La casa è", "molto bella.", "Il mare"), read=read)
    assert result.decode() == template.format("La casuzza è", "molto bedda.", "Lu mari")
    assert read == ["La casa è molto bella.", "Il mare"]


def test_a_line_with_only_signs_is_not_left_empty(through):
    assert through("a.md", "La casa\n(?)\nbella\n", lambda text: text.replace("(?) ", "")).count(b"\n\n") == 0


def test_real_subtitles_keep_their_times_and_no_cue_is_left_empty(through):
    source = shared("data/formats/pepper6_eng.srt").read_bytes()
    files = (source, through("a.srt", source, careless(1)))
    cues = (pysubs2.SSAFile.from_string(content.decode("utf-8-sig")) for content in files)
    before, after = ([(cue.start, cue.end, bool(cue.text)) for cue in own] for own in cues)
    assert before == after


CATALOGUE = """\
msgid ""
msgstr ""
"Language: {}\\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 1 : n==2 ? 0 : 2;\\n"

#: casa.c:1
msgid "A_pri la casa\\n"
msgstr ""

msgid "%d casa"
msgid_plural "%d case"
msgstr[0] ""
msgstr[1] ""
msgstr[2] ""

msgid "sea"
msgstr "Il mare"
"""


def messages(content):
    units = pofile.parsestring(content).units[1:]
    return [
        (list(map(str, getattr(unit.target, "strings", [unit.target]))), unit.isfuzzy()) for unit in units
    ]


def test_a_catalogue_s_gaps_are_filled_and_marked_fuzzy(through):
    result = through("a.po", CATALOGUE.format("scn"))
    assert messages(result) == [
        (["Gra_pi la casuzza\n"], True),
        (["%d case", "%d casuzza", "%d case"], True),
        (["Il mare"], False),
    ]
    assert b"#: casa.c:1" in result


def test_a_catalogue_in_the_source_language_becomes_one_in_the_target(through):
    result = through("a.po", CATALOGUE.format("it_IT"))
    assert messages(result) == [([""], False), ([""] * 3, False), (["Lu mari"], True)]
    assert b"Language: scn" in result
    with pytest.raises(ParlataError, match="translations into 'de', which is neither ita nor scn"):
        through("a.po", CATALOGUE.format("de"))


def test_gettext_accepts_a_real_catalogue_whatever_the_model_writes(through):
    msgfmt = shutil.which("msgfmt") or pytest.skip("needs msgfmt")
    source = shared("data/formats/baobab_fur.po").read_bytes()
    result = through("a.po", source, careless(1), direction=("fur", "scn"))
    subprocess.run([msgfmt, "--check-format", "--use-fuzzy", "-o/dev/null", "-"], input=result, check=True)


def test_unnamed_placeholders_keep_their_order(through):
    result = through("a.pot", 'msgid "%s ha %d case"\nmsgstr ""\n', lambda text: " ".join(text.split()[::-1]))
    assert messages(result) == [(["case %s ha %d"], True)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"PK\x03\x04 cut", "is not a whole DOCX document"),
        ("a.srt", b"no cues", "holds no subtitles"),
        ("a.srt", b"1\n0:00:01,0 --> 0:00:02,0\nA\n\n2\n0:3 --> 0:4\nB\n", "line 6: the cue's times"),
        ("a.po", b"no messages", "PO file|no messages"),
        ("a.md", "città".encode("latin-1"), "is not UTF-8"),
        ("a.md", b">" * 200 + b" a", "nests 100 levels"),
        ("a.md", codecs.BOM_UTF16_LE + b"a\0", "is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_by_name(through, name, content, cause):
    with pytest.raises(ParlataError, match=f"{name}.*({cause})"):
        through(name, content)


def test_the_command_translates_a_document_and_lines_with_a_real_model(tmp_path, capsysbinary):
    source, output = tmp_path / "a.md", tmp_path / "new" / "b.md"
    source.write_text("# Ribi lamura narole\n\n- **Ribi** lamura\n  narole.\n")
    command.main([str(MODEL), "uno-duo", "-o", str(output), str(source)])
    assert output.read_text() == "# Zukizo vugozovu tifako\n\n- **Zukizo** vugozovu\n  tifako.\n"
    (tmp_path / "a.uno").write_text("\tRibi lamura narole.\n\n")
    command.main([str(MODEL), "uno-duo", str(tmp_path / "a.uno")])
    assert capsysbinary.readouterr().out == b"\tZukizo vugozovu tifako.\n\n"
    for arguments, cause in (([source, "-o", source], "another name"), (["a.pdf"], "not of a kind")):
        with pytest.raises(SystemExit, match=cause):
            command.main([str(MODEL), "uno-duo", *map(str, arguments)])
