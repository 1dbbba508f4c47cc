"""Markdown and HTML keep their markup, whatever a model writes."""

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from parlata import ROOT
from parlata.documents.html import translated_html
from parlata.documents.kinds import WRITERS
from parlata.documents.passages import Kind, Piece, Translator, joined
from support import shared
from translators import careless, standing_in, translated, word_for_word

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


def test_markdown_changes_only_in_its_text_and_wrapped_sentences_are_read_whole(tmp_path):
    read = []
    assert translated(tmp_path, "a.md", MARKDOWN, read=read).decode() == MARKDOWN_DONE
    assert "La casa è bella" in read


def test_an_escaped_sign_does_not_cut_its_word(tmp_path):
    result = translated(tmp_path, "a.md", "La casa\\_bella e l&#39;altra casa, R&amp;S e mare\\*mare.\n")
    assert result.decode() == "La casa\\_bella e l'altra casuzza, R&amp;S e mare\\*mare.\n"


def test_line_ends_and_the_byte_order_mark_are_kept(tmp_path):
    saved, done = (text.replace("\n", "\r\n").encode("utf-8-sig") for text in (MARKDOWN, MARKDOWN_DONE))
    assert translated(tmp_path, "a.md", saved) == done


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
def test_a_model_that_copies_gives_our_own_pages_back(tmp_path, name):
    source = (ROOT / name).read_text()
    assert translated(tmp_path, "a.md", source, lambda text: text).decode() == source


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
        ("<i>casa</i>(5) e (<a>“mare?”</a>) qui", "<i>casuzza</i>(5) e (<a>“mari?”</a>) qui"),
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


def test_a_page_keeps_its_encoding_and_a_menu_s_links_are_read_apart(tmp_path):
    page, read = '<meta charset="iso-8859-1"><a href=a>città</a> <a href=b>mare</a>', []
    result = translated(tmp_path, "a.html", page.encode("latin-1"), lambda text: f"{text}ḍ", read=read)
    assert result == page.replace("</a>", "&#7693;</a>").encode("latin-1") and read == ["città", "mare"]


def test_a_real_page_keeps_its_elements_whatever_the_model_writes(tmp_path):
    source = shared("data/formats/glosa_spanish.html").read_bytes()
    pages = map(lxml.html.fromstring, (source, translated(tmp_path, "a.html", source, careless(1))))
    before, after = ([(element.tag, element.get("href")) for element in page.iter()] for page in pages)
    assert before == after
