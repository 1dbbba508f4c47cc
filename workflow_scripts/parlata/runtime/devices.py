"""Decide between the GPU and the CPU, by running something on the GPU.

No library's own answer will do. torch's `is_available()` is true of a card that it has no kernels for,
CTranslate2 counts cards before it has loaded cuBLAS, and either can work where the other does not.
"""

import ctypes
import logging
import os
import re
import shlex
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Literal, TypeVar

from parlata import ROOT
from parlata.errors import ParlataError
from parlata.runtime.driver import VISIBLE, Driver, driver
from parlata.runtime.environment import pins
from parlata.runtime.progress import tell

log = logging.getLogger(__name__)
DeviceName = Literal["cpu", "cuda"]
Item = TypeVar("Item")
Result = TypeVar("Result")

GIVEN = "PARLATA_GPU_GIVEN"  # Set in a job to which a profile gave a card.
_LARGE = 100_000_000  # Weights.
_OLDEST_CARD = {12: (5, 0), 13: (7, 5)}  # The compute capability that each set of pins has kernels for.
_OF_THE_GPU = re.compile(r"cuda|cublas|cudnn|nvidia", re.IGNORECASE)
_OUT_OF_MEMORY = re.compile(r"out of memory|_ALLOC_FAILED|can't allocate memory")
_WRONG_BUILD = re.compile(r"not compiled with CUDA|no kernel image|too old|ARCH_MISMATCH")


def on_best_device(
    start: Callable[[DeviceName], Result], task: str, weights: int = 0, python: str = sys.executable
) -> Result:
    """What `start` gives on the GPU or, if that fails, on the CPU. It must compute something there.

    A job that was given a GPU stops rather than fall back. Otherwise the user is told of a card that does
    not work, and of a model of many `weights` that has none. `task` is the subject of that sentence, and
    `python` the environment to mend.
    """
    if driver().cards:
        try:
            return start("cuda")
        except Exception as error:  # torch alone has four kinds for this.
            if not _OF_THE_GPU.search(str(error)):
                raise
            log.info("The GPU failed: %s", error)
            trouble = _diagnosis(str(error), driver(), python)
    else:
        trouble = _no_card()
    _stop_if_given(trouble)
    if driver().cards or driver().error or (weights >= _LARGE and os.environ.get(VISIBLE) != ""):
        tell(f"{task} runs on the CPU, which is far slower. {trouble}")
    return start("cpu")


def torch_device(task: str, weights: int = 0) -> DeviceName:
    """torch is imported only if there is a card."""
    return on_best_device(_try_torch, task, weights)


def try_torch_of(python: str, device: DeviceName) -> DeviceName:
    """`_try_torch`, in another environment."""
    if device == "cuda":
        program = "import torch; ones = torch.ones(8, 8, device='cuda'); (ones @ ones).sum().item()"
        trial = subprocess.run([python, "-W", "ignore", "-c", program], capture_output=True, text=True)
        if trial.returncode:
            said = re.split(r"^[\w.]+Error: ", trial.stderr, flags=re.MULTILINE)[-1]
            raise RuntimeError(f"a trial of CUDA failed: {said}")
    return device


def require_card() -> None:
    """From here on, this job and its children stop rather than use the CPU in place of the GPU."""
    os.environ[GIVEN] = "1"
    if not driver().cards:
        _stop_if_given(_no_card())


def load_cublas() -> None:
    """CTranslate2 is built for CUDA 12, whatever torch brings, and does not look in NVIDIA's package."""
    with suppress(PackageNotFoundError):  # The system may have its own.
        library = distribution("nvidia-cublas-cu12").locate_file("nvidia/cublas/lib/libcublas.so.12")
        ctypes.CDLL(str(library))


def is_out_of_memory(error: BaseException) -> bool:
    """By its words: CTranslate2 and cuBLAS raise a plain RuntimeError."""
    return isinstance(error, RuntimeError) and bool(_OUT_OF_MEMORY.search(str(error)))


def in_halves(work: Callable[[Sequence[Item]], Sequence[Result]], batch: Sequence[Item]) -> list[Result]:
    """One result for each item. A batch that runs out of memory is done again in two halves."""
    try:
        return list(work(batch))
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        if len(batch) == 1:
            raise memory_error(error) from error
    # Outside the handler, whose traceback holds the failed attempt's tensors.
    log.info("Out of memory with a batch of %d; halving it", len(batch))
    return in_halves(work, batch[: len(batch) // 2]) + in_halves(work, batch[len(batch) // 2 :])


def memory_error(error: BaseException) -> ParlataError:
    log.info("%s", error)
    if not _OF_THE_GPU.search(str(error)):
        return ParlataError("This machine ran out of memory. Close other programs, or use a smaller model.")
    return ParlataError(f"The GPU ran out of memory. {_cure('out of memory', driver(), sys.executable)}")


def _try_torch(device: DeviceName) -> DeviceName:
    if device == "cuda":
        import torch

        with warnings.catch_warnings(action="ignore"):  # Its advice on installing is not for these pins.
            ones = torch.ones(8, 8, device=device)
            (ones @ ones).sum().item()
    return device


def _stop_if_given(trouble: str) -> None:
    if GIVEN in os.environ:
        otherwise = "add --resources gpu=0"
    elif os.environ.get("SLURM_GPUS_ON_NODE") and os.environ.get(VISIBLE) != "":  # The user's own sbatch.
        otherwise = f"set {VISIBLE}=''"
    else:
        return
    raise ParlataError(f"This job was given a GPU and cannot use it. {trouble} To run on CPUs, {otherwise}.")


def _no_card() -> str:
    if error := driver().error:
        return f"NVIDIA's driver does not start ({error}); see what nvidia-smi says."
    chosen = f" with {VISIBLE}={os.environ[VISIBLE]}" if VISIBLE in os.environ else ""
    return f"No NVIDIA GPU was found on {os.uname().nodename}{chosen}."


def _diagnosis(error: str, found: Driver, python: str) -> str:
    said = re.split(r"\n|\. ", error.strip())[0].rstrip(".")
    card = "{} (compute capability {}.{}, driver for CUDA {})".format(
        found.card, *found.capability, found.cuda
    )
    return f"On {card}: {said}. {_cure(error, found, python)}"


def _cure(error: str, found: Driver, python: str) -> str:
    pip = f"{shlex.quote(python)} -m pip install"
    if _OUT_OF_MEMORY.search(error) or "busy or unavailable" in error:
        return "Stop other programs on the card (nvidia-smi lists them), or use a larger card."
    if found.capability < min(_OLDEST_CARD.values()):
        return "This card is too old."
    if found.cuda < min(_OLDEST_CARD):
        return "Have the driver updated, to version 525 or later."
    cuda = max(
        major for major, card in _OLDEST_CARD.items() if major <= found.cuda and card <= found.capability
    )
    if "libcublas" in error:
        return f"Install cuBLAS with `{pip} {_pin('nvidia-cublas-cu12', cuda)}`."
    if not _WRONG_BUILD.search(error):
        return "See whether nvidia-smi finds a fault with the card or its driver."
    if found.cuda == 12 and found.capability >= (10, 0):  # Newer than that build.
        return "Have the driver updated, to version 580 or later."
    if Path(python).parents[1:2] == (ROOT / ".venv",) and "not compiled" not in error:
        return f"Install PyTorch for CUDA {cuda} by starting once as `PARLATA_CUDA={cuda} ./run ...`."
    # With `==`, pip would be content with a CPU build.
    return f"Install PyTorch for CUDA {cuda} with `{pip} {_pin('torch', cuda).replace('==', '===')}`."


def _pin(package: str, cuda: int) -> str:
    return next(line.split()[0] for line in pins(cuda) if line.startswith(f"{package}=="))
