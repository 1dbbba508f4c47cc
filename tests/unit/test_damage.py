"""Files that are cut, zeroed or far too long, and jobs that meet in one folder."""

import gzip
import shutil
import tracemalloc

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from parlata import ROOT
from parlata.errors import ParlataError
from parlata.io import files
from parlata.io.files import LONGEST_LINE, read_lines
from parlata.io.tables import MonoText, read_mono, write_mono
from parlata.models.checkpoints import Checkpoints
from parlata.models.decoder import Decoder
from parlata.runtime import orphans


@pytest.mark.parametrize("before", [b"", b"One.\n", b"One.\r"])
def test_an_endless_line_is_refused_in_bounded_memory(tmp_path, before):
    (tmp_path / "a.gz").write_bytes(gzip.compress(before) + gzip.compress(b"a" * 10**6) * 500)
    tracemalloc.start()
    try:
        with pytest.raises(ParlataError, match=rf"a\.gz, line {1 + bool(before)} is longer than the limit"):
            list(read_lines(tmp_path / "a.gz"))
        assert tracemalloc.get_traced_memory()[1] < 8 * LONGEST_LINE
    finally:
        tracemalloc.stop()


@given(st.lists(st.text("aé ", max_size=9), min_size=1), st.sampled_from(["\n", "\r\n", "\r"]))
def test_the_limit_is_on_a_line_however_lines_end(tmp_path_factory, lines, end):
    path = tmp_path_factory.mktemp("lines") / "text"
    path.write_bytes("".join(line + end for line in lines).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "LONGEST_LINE", 8)
        if max(map(len, lines)) <= 8:
            assert list(read_lines(path)) == lines
        else:
            with pytest.raises(ParlataError, match="longer than the limit"):
                list(read_lines(path))


def test_a_document_longer_than_the_limit_passes_between_jobs(tmp_path):
    text = "\n".join(["word " * 5000] * 500)
    write_mono(tmp_path / "mono", [MonoText("1", "Book", "uno", text)])
    assert len(text) > LONGEST_LINE and "\n".join(part.text for part in read_mono(tmp_path / "mono")) == text


def test_a_checkpoint_zeroed_anywhere_is_either_refused_or_unharmed(tmp_path):
    checkpoints, weights = Checkpoints(tmp_path, "key"), torch.rand(2000)
    checkpoints.save({"weights": weights}, 1, is_last=False)
    (path,) = tmp_path.iterdir()
    whole, refused = path.read_bytes(), 0
    for start in range(0, len(whole), 16):
        path.write_bytes((whole[:start] + bytes(16) + whole[start + 16 :])[: len(whole)])
        loaded = checkpoints.load()
        assert not loaded or torch.equal(loaded["weights"], weights)
        refused += not loaded
    assert refused >= weights.nbytes / 16


def test_two_jobs_never_hold_one_folder_of_checkpoints(tmp_path, monkeypatch):
    monkeypatch.setattr(orphans, "_SECONDS_TO_SAVE", 0.1)
    first, second, third = (orphans.sole_writer(tmp_path / "new" / "stage") for _ in range(3))
    with first, pytest.raises(ParlataError, match="Another job is still working"), second:
        pass
    with third:
        pass


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
@pytest.mark.parametrize(
    "name", ["ctranslate2/model.bin", "ctranslate2/shared_vocabulary.json", "tokenizer.json", "training.json"]
)
def test_a_model_with_a_cut_file_is_refused(tmp_path, name, share):
    folder = shutil.copytree(ROOT / "tests/stored/model-format-1", tmp_path / "model")
    whole = (folder / name).read_bytes().rstrip()
    (folder / name).write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(ParlataError, match=rf"{folder}.* (cannot be loaded|is damaged)"):
        Decoder(folder, threads=1)
