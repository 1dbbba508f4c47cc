"""A translated Word document keeps all but its text."""

import io
import zipfile

import docx

from parlata import ROOT
from translators import translated


def test_a_word_document_keeps_its_looks_and_its_other_parts(tmp_path):
    document, saved, read = docx.Document(), io.BytesIO(), []
    document.add_heading("Il mare", 1)
    paragraph = document.add_paragraph()
    for text, is_bold in (("La ca", None), ("sa è ", None), ("molto bella", True), (".\tIl mare", None)):
        paragraph.add_run(text).bold = is_bold
    document.add_table(1, 2).cell(0, 1).text = "casa <&>"
    document.sections[0].header.paragraphs[0].text = "mare"
    document.add_picture(str(ROOT / "docs/report.png"))
    document.save(saved)
    written = io.BytesIO(translated(tmp_path, "a.docx", saved.getvalue(), read=read))
    result = docx.Document(written)
    heading, body, _ = result.paragraphs
    assert (heading.text, heading.style.name) == ("Lu mari", "Heading 1")
    assert body.text == "La casuzza è molto bedda.\tLu mari" and "La casa è molto bella." in read
    assert [run.text for run in body.runs if run.bold] == ["molto bedda"]
    assert result.tables[0].cell(0, 1).text == "casuzza <&>"
    assert result.sections[0].header.paragraphs[0].text == "mari"
    assert len(result.inline_shapes) == 1
    assert zipfile.ZipFile(written).namelist() == zipfile.ZipFile(saved).namelist()
