"""What this machine computes with."""

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> torch.autocast:
    """Only where the hardware has it: emulated, it is several times slower than full precision."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def use_threads(count: int | None) -> None:
    """With none, PyTorch's choice stands."""
    if count:
        torch.set_num_threads(count)
