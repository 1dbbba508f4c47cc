"""Choosing the device. The cards are pretended; torch and CTranslate2 really fail to use them."""

import ctypes
import os
import subprocess
import sys
from types import SimpleNamespace

import ctranslate2
import pytest
import torch

import cards
from parlata import ROOT
from parlata.errors import ParlataError
from parlata.models.decoder import Decoder
from parlata.runtime import devices, gpu
from parlata.runtime.driver import VISIBLE, Driver, driver
from parlata.runtime.laser import LaserEncoder

pytestmark = pytest.mark.skipif(driver().cards > 0, reason="needs a machine with no real GPU")
OF_RUN, OTHER = str(ROOT / ".venv/bin/python"), "/my env/bin/python"


@pytest.fixture(autouse=True)
def no_profile(monkeypatch):
    for name in (VISIBLE, devices.GIVEN, "SLURM_GPUS_ON_NODE"):
        monkeypatch.setenv(name, "")  # So that what a job sets is undone.
        monkeypatch.delenv(name)


def failing(message):
    def start(device):
        if device == "cuda":
            raise RuntimeError(message)
        return device

    return start


@pytest.mark.parametrize(
    ("machine", "error", "python", "cure"),
    [
        (cards.V100, cards.NO_KERNEL, OF_RUN, "PARLATA_CUDA=12 ./run"),
        (cards.P100, cards.NO_KERNEL, OTHER, "`'/my env/bin/python' -m pip install torch===2.7.1`"),
        (cards.A100._replace(cuda=12), cards.OLD_DRIVER, OF_RUN, "PARLATA_CUDA=12 ./run"),
        (cards.A100._replace(cuda=11), cards.OLD_DRIVER, OF_RUN, "version 525"),
        (cards.B200, cards.NO_KERNEL, OF_RUN, "PARLATA_CUDA=13 ./run"),
        (cards.B200._replace(cuda=12), cards.OLD_DRIVER, OF_RUN, "version 580"),
        (cards.A100, cards.CPU_BUILD, OF_RUN, "PyTorch for CUDA 13 with"),
        (cards.V100, cards.CPU_BUILD, OTHER, "pip install torch===2.7.1"),
        (Driver(1, "Tesla K80", (3, 7), 11), cards.OLD_DRIVER, OF_RUN, "card is too old"),
        (cards.A100, cards.NO_CUBLAS, OF_RUN, "pip install nvidia-cublas-cu12==12."),
        (cards.V100, cards.CTRANSLATE2_FULL, OF_RUN, "Stop other programs"),
        (cards.V100, "CUDA error: uncorrectable ECC error encountered", OF_RUN, "nvidia-smi finds a fault"),
    ],
)
def test_a_card_that_fails_is_named_with_the_cause_and_the_cure(
    monkeypatch, capsys, machine, error, python, cure
):
    cards.pretend(monkeypatch, machine)
    assert devices.on_best_device(failing(error), "Training", python=python) == "cpu"
    (line,) = capsys.readouterr().err.splitlines()
    assert all(part in line for part in ("Training runs on the CPU", machine.card, error[:18], cure))


def test_a_card_that_works_is_used_and_other_errors_are_not_blamed_on_it(monkeypatch, capsys):
    cards.pretend(monkeypatch, cards.A100)
    assert devices.on_best_device(str, "Training", 10**9) == "cuda"
    with pytest.raises(RuntimeError, match="incomplete"):
        devices.on_best_device(failing("File model.bin is incomplete"), "Translating")
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("machine", "weights", "hidden", "said"),
    [
        (Driver(), 600e6, False, "No NVIDIA GPU was found"),
        (Driver(), 600e6, True, None),
        (Driver(), 2e6, False, None),
        (Driver(error="CUDA error 803"), 2e6, False, "driver does not start (CUDA error 803)"),
    ],
)
def test_a_large_model_is_on_the_cpu_unannounced_only_if_that_was_asked_for(
    monkeypatch, capsys, machine, weights, hidden, said
):
    cards.pretend(monkeypatch, machine)
    with gpu.allotted(0 if hidden else None, None):
        assert devices.torch_device("Training", weights) == "cpu"
    printed = capsys.readouterr().err
    assert said in printed if said else not printed


@pytest.mark.parametrize(("gpus", "otherwise"), [(1, "--resources gpu=0"), (None, f"set {VISIBLE}=''")])
def test_a_job_that_was_given_a_card_stops_if_torch_cannot_use_it(monkeypatch, gpus, otherwise):
    cards.pretend(monkeypatch, cards.V100)
    monkeypatch.setenv("SLURM_GPUS_ON_NODE", "1")
    with pytest.raises(ParlataError, match=f"given a GPU.*V100.*{otherwise}"), gpu.allotted(gpus, None):
        devices.torch_device("Training")


def translated():
    decoder = Decoder(ROOT / "tests/stored/model-format-1", threads=1)
    return decoder.translate(["Ribi lamura narole."] * 3, ("uno", "duo"), 2)


def test_the_decoder_falls_back_or_stops_if_ctranslate2_cannot_use_the_card(monkeypatch, capsys):
    expected = translated()
    cards.pretend(monkeypatch, cards.V100)
    assert translated() == expected
    assert "Translating runs on the CPU" in capsys.readouterr().err
    with pytest.raises(ParlataError, match=r"^This job was given a GPU"), gpu.allotted(1, None):
        translated()


@pytest.mark.parametrize("failure", [cards.NO_CUBLAS, cards.CTRANSLATE2_FULL])
def test_the_decoder_tries_its_model_on_the_card_and_halves_large_batches(monkeypatch, capsys, failure):
    class OnCard(ctranslate2.Translator):
        def __init__(self, folder, device, **options):
            super().__init__(folder, **options)
            self.is_on_card = device == "cuda"

        def translate_batch(self, batch, **options):
            if self.is_on_card and (failure == cards.NO_CUBLAS or len(batch) > 1):
                raise RuntimeError(failure)
            return super().translate_batch(batch, **options)

    expected = translated()
    cards.pretend(monkeypatch, cards.A100)
    monkeypatch.setattr(ctranslate2, "Translator", OnCard)
    assert translated() == expected
    assert ("Install cuBLAS" in capsys.readouterr().err) == (failure == cards.NO_CUBLAS)


def test_comet_and_laser_see_a_card_only_if_their_own_torch_can_use_it(monkeypatch, tmp_path, capfd):
    cards.pretend(monkeypatch, cards.V100)
    python = tmp_path / "python"
    trial = f'echo "torch.AcceleratorError: {cards.NO_KERNEL}" >&2; exit $FAILS'
    python.write_text(f'#!/bin/sh\nif [ "$1" = -W ]; then {trial}; fi\necho "It sees [${VISIBLE}]" >&2\n')
    python.chmod(0o755)
    laser = {"revision": "", "dimension": 1, "python": str(python), "weights": "", "models": {}}
    for fails, seen in (("0", "It sees [0]"), ("1", "It sees []")):
        monkeypatch.setenv(VISIBLE, "0")
        monkeypatch.setenv("FAILS", fails)
        with pytest.raises(ParlataError, match="LASER stopped"):
            LaserEncoder(laser, 1).embed(["a"], "eng")
        gpu.run_comet("null", "null", str(python), "score")
        printed = capfd.readouterr().err
        assert (printed.count(seen), printed.count("runs on the CPU")) == (2, 2 * int(fails))
    assert f"{python} -m pip install torch===2.7.1" in printed


def test_without_a_card_the_encoder_imports_no_torch(tmp_path):
    (tmp_path / "encoder.json").write_text('{"runtime": "int8", "revision": "", "dimension": 1}')
    program = (
        "import sys, pathlib; from parlata.align.encoder import load_encoder;"
        "load_encoder(pathlib.Path(), 1); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("status", "expected"),
    [(0, Driver(2, "Tesla T4", (7, 5), 12)), (100, Driver()), (803, Driver(error="CUDA error 803"))],
)
def test_the_driver_is_read(monkeypatch, status, expected):
    def answering(value):
        return lambda answer, *given: setattr(answer.contents, "value", value(*given))

    library = SimpleNamespace(
        cuInit=lambda flags: status,
        cuDeviceGetCount=answering(lambda: 2),
        cuDriverGetVersion=answering(lambda: 12040),
        cuDeviceGet=answering(lambda ordinal: ordinal),
        cuDeviceGetAttribute=answering(lambda key, card: {75: 7, 76: 5}[key]),
        cuDeviceGetName=lambda name, size, card: setattr(name, "value", b"Tesla T4"),
    )
    monkeypatch.setattr(ctypes, "CDLL", lambda name: library)
    assert driver.__wrapped__() == expected


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="cuBLAS is pinned only there")
def test_cublas_is_found_by_the_name_that_ctranslate2_asks_for():
    devices.load_cublas()
    assert ctypes.CDLL("libcublas.so.12").cublasGemmEx


@pytest.mark.parametrize("message", [cards.TORCH_FULL, cards.CUBLAS_FULL, cards.CTRANSLATE2_FULL])
def test_a_batch_that_runs_out_of_memory_is_halved(message):
    def doubled(batch):
        if sum(batch) > 10:
            raise RuntimeError(message)
        return [2 * number for number in batch]

    assert devices.in_halves(doubled, range(11)) == list(range(0, 22, 2))
    with pytest.raises(ParlataError, match="The GPU ran out of memory"):
        devices.in_halves(doubled, range(12))


def test_any_job_that_runs_out_of_memory_ends_with_a_message():
    with pytest.raises(ParlataError, match="This machine ran out of memory"), gpu.allotted(None, None):
        torch.empty(1 << 60, dtype=torch.uint8)
