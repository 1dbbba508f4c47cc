"""Machines that the tests can pretend to be, and the words in which the libraries fail on them."""

from parlata.runtime.driver import Driver

P100 = Driver(1, "Tesla P100-PCIE-16GB", (6, 0), 13)
V100 = Driver(1, "Tesla V100-SXM2-16GB", (7, 0), 13)
A100 = Driver(1, "NVIDIA A100-SXM4-40GB", (8, 0), 13)
B200 = Driver(1, "NVIDIA B200", (10, 0), 13)

CPU_BUILD = "Torch not compiled with CUDA enabled"
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nFor debugging consider"
OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 12040). Please update"
NO_CUBLAS = "Library libcublas.so.12 is not found or cannot be loaded"
TORCH_FULL = "CUDA out of memory. Tried to allocate 1002.00 MiB."
CUBLAS_FULL = "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"
CTRANSLATE2_FULL = "CUDA failed with error out of memory"


def pretend(monkeypatch, machine):
    for module in ("runtime.devices", "runtime.laser", "models.network.device"):
        monkeypatch.setattr(f"parlata.{module}.driver", lambda: machine)
