"""What NVIDIA's driver says of this machine. Asking it takes neither torch nor memory on a card."""

import ctypes
import os
from functools import cache
from typing import NamedTuple

VISIBLE = "CUDA_VISIBLE_DEVICES"
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # In cuda.h's CUdevice_attribute.
_NO_DEVICE = 100  # In its CUresult.


class Driver(NamedTuple):
    """`card` and `capability` describe the first card, which is the one that a job uses."""

    cards: int = 0
    card: str = ""
    capability: tuple[int, int] = (0, 0)
    cuda: int = 0  # The newest major version of CUDA that it can run.
    error: str = ""  # Why it does not start.


@cache
def driver() -> Driver:
    """The driver reads CUDA_VISIBLE_DEVICES once, so a job must have taken its card before this."""
    if os.environ.get(VISIBLE) == "":
        return Driver()
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return Driver()
    if status := library.cuInit(0):
        return Driver(error="" if status == _NO_DEVICE else f"CUDA error {status}")

    def ask(function: str, *arguments: int) -> int:
        answer = ctypes.c_int()
        getattr(library, function)(ctypes.pointer(answer), *arguments)
        return answer.value

    first, name = ask("cuDeviceGet", 0), ctypes.create_string_buffer(256)
    library.cuDeviceGetName(name, len(name), first)
    major, minor = (ask("cuDeviceGetAttribute", key, first) for key in (_CAPABILITY_MAJOR, _CAPABILITY_MINOR))
    return Driver(
        ask("cuDeviceGetCount"), name.value.decode(), (major, minor), ask("cuDriverGetVersion") // 1000
    )
