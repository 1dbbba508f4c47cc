"""Books typeset by LaTeX and LibreOffice. A book is a list of chapters: two titles, and paragraph pairs."""

import html
import shutil
import subprocess
from itertools import count

import pytest

_TEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "%$&#_"} | {'"': r"\textquotedbl{}", "'": r"\textquotesingle{}"}
)
_PREAMBLE = r"""
\usepackage[T1]{fontenc}\usepackage{lmodern}\usepackage[utf8]{inputenc}
\pagestyle{myheadings}\markboth{A Reader in Two Languages}{Selected Pieces}\sloppy
"""
_NOTE = r"\footnote{The editor adds a remark here, which is no part of either text.}"


def _run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    if ".sty' not found" in done.stdout:
        pytest.skip("needs LaTeX's packages crop, paracol and reledmac")
    assert done.returncode == 0, done.stdout[-2000:]


def latex(folder, preamble, body, options="11pt,a5paper,twoside", runs=1):
    source = (
        rf"\documentclass[{options}]{{article}}{_PREAMBLE}{preamble}\begin{{document}}{body}\end{{document}}"
    )
    (folder / "book.tex").write_text(source, encoding="utf-8")
    for _ in range(runs):
        _run("pdflatex", "-interaction=nonstopmode", "book.tex", folder=folder)
    return folder / "book.pdf"


def office(folder, body, style=""):
    """LibreOffice Writer opens HTML with its tables and columns."""
    page = f'<html><head><meta charset="utf-8"><style>{style}</style></head><body>{body}</body></html>'
    (folder / "book.html").write_text(page, encoding="utf-8")
    profile = f"-env:UserInstallation={(folder.parent / 'office').as_uri()}"
    filters = "--infilter=HTML (StarWriter)", "--convert-to", "pdf"
    _run("soffice", profile, "--headless", *filters, "book.html", folder=folder)
    return folder / "book.pdf"


def _tex(sentences):
    return " ".join(sentences).translate(_TEX_SIGNS)


def _html(sentences):
    return html.escape(" ".join(sentences))


def _pairs(chapters):
    return [pair for _, paragraphs in chapters for pair in paragraphs]


def facing_pages_with_crop_marks(folder, chapters):
    body = "".join(
        rf"\begin{{paracol}}[1]*{{2}}\section*{{{_tex(titles[:1])}}}\switchcolumn\section*{{{_tex(titles[1:])}}}"
        + "".join(rf"\switchcolumn*{_tex(a)}\par\switchcolumn {_tex(b)}{_NOTE}\par" for a, b in paragraphs)
        + r"\end{paracol}"
        for titles, paragraphs in chapters
    )
    preamble = (
        r"\usepackage[papersize={110mm,160mm}]{geometry}\usepackage[cam,a4,center]{crop}\usepackage{paracol}"
    )
    return latex(folder, preamble, body)


def columns_with_verse_numbers(folder, chapters):
    def verses(sentences, first):
        return " ".join(rf"\textsuperscript{{{n}}}{_tex([x])}" for n, x in enumerate(sentences, first))

    body = r"\begin{paracol}{2}"
    for titles, paragraphs in chapters:
        body += r"\switchcolumn[0]*" + r"\switchcolumn".join(rf"\subsection*{{{_tex([x])}}}" for x in titles)
        first = 1
        for a, b in paragraphs:
            body += rf"\switchcolumn*{verses(a, first)}\par\switchcolumn {verses(b, first)}\par"
            first += len(a)
    preamble = r"\usepackage[margin=18mm]{geometry}\usepackage{paracol}\columnseprule=0.3pt"
    return latex(folder, preamble, body + r"\end{paracol}", "10pt,a5paper,twoside")


def _critical_edition(folder, chapters, environment, command):
    def side(index):
        note = r" \edtext{}{\lemma{locus}\Afootnote{om. A, add. B in marg.}}" * (not index)
        paragraphs = "".join(rf"\pstart {_tex(pair[index])}{note}\pend " for pair in _pairs(chapters))
        return rf"\beginnumbering\numberpstarttrue {paragraphs}\endnumbering"

    body = (
        rf"\begin{{{environment}}}\begin{{Leftside}}{side(0)}\end{{Leftside}}"
        rf"\begin{{Rightside}}{side(1)}\end{{Rightside}}\end{{{environment}}}\{command}"
    )
    preamble = (
        r"\usepackage[margin=22mm]{geometry}\usepackage[series={A},noend]{reledmac}\usepackage{reledpar}"
    )
    return latex(folder, preamble, body, "10pt,a5paper,twoside", runs=2)


def critical_edition_on_facing_pages(folder, chapters):
    return _critical_edition(folder, chapters, "pages", "Pages")


def critical_edition_in_columns(folder, chapters):
    return _critical_edition(folder, chapters, "pairs", "Columns")


def sentence_by_sentence_in_two_columns(folder, chapters):
    numbers = count(1)
    body = "".join(
        rf"\noindent\textbf{{{(number := next(numbers))}}} {_tex([a])}\par"
        rf"\noindent\textbf{{{number}}} {{\itshape {_tex([b])}}}\par\smallskip "
        for ours, theirs in _pairs(chapters)
        for a, b in zip(ours, theirs, strict=True)
    )
    return latex(folder, r"\usepackage[margin=15mm]{geometry}", body, "10pt,a5paper,twocolumn")


def translation_below_in_small_type(folder, chapters):
    body = "".join(
        rf"{_tex(a)}\par\vfill\noindent\rule{{3cm}}{{0.4pt}}\par{{\footnotesize {_tex(b)}\par}}\newpage "
        for a, b in _pairs(chapters)
    )
    return latex(folder, "", body)


def table_of_paragraphs(folder, chapters):
    rows = "".join(
        f"<tr><td><h3>{_html(titles[:1])}</h3></td><td><h3>{_html(titles[1:])}</h3></td></tr>"
        + "".join(
            f'<tr valign="top"><td width="50%">{_html(a)}</td><td width="50%">{_html(b)}</td></tr>'
            for a, b in paragraphs
        )
        for titles, paragraphs in chapters
    )
    return office(folder, f'<table border="1" cellpadding="4" width="100%">{rows}</table>')


def newspaper_columns(folder, chapters):
    articles = (
        f"<h2>{_html([titles[side]])}</h2><multicol cols=3 gutter=20>"
        + "".join(f'<p align="justify">{_html(pair[side])}</p>' for pair in paragraphs)
        + "</multicol>"
        for titles, paragraphs in chapters
        for side in (0, 1)
    )
    return office(folder, "".join(articles))


LAYOUTS = [
    facing_pages_with_crop_marks,
    columns_with_verse_numbers,
    critical_edition_on_facing_pages,
    critical_edition_in_columns,
    sentence_by_sentence_in_two_columns,
    translation_below_in_small_type,
    table_of_paragraphs,
    newspaper_columns,
]
