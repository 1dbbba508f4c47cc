"""`parlata translate` with a real model, and with files that it must refuse."""

import codecs

import pytest

from parlata import ROOT
from parlata.documents import command
from parlata.errors import ParlataError
from translators import translated

MODEL = ROOT / "tests/stored/model-format-1"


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
def test_a_bad_file_is_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(ParlataError, match=f"{name}.*({cause})"):
        translated(tmp_path, name, content)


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
