"""Choosing the device, the precision and the number of threads."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_half_precision(device: torch.device) -> bool:
    """Whether the hardware has bfloat16. Emulated, it is several times slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


@contextmanager
def half_precision(device: torch.device) -> Iterator[None]:
    """Use bfloat16 if the hardware has it."""
    native = has_half_precision(device)
    # On a CPU, the fused attention's gradient in half precision would take a fifth of the training.
    attention = sdpa_kernel(SDPBackend.MATH) if native and device.type == "cpu" else nullcontext()
    with torch.autocast(device.type, torch.bfloat16, enabled=native), attention:
        yield


def use_threads(count: int | None) -> None:
    """With no count, PyTorch chooses."""
    if count:
        torch.set_num_threads(count)
