"""Eight-bit arithmetic for an encoder's linear layers, which is most of its work."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

_WEIGHT_STEPS = 63  # with more, sums overflow on processors that lack VNNI
_STEPS = 127
_ZERO = 128


class QuantisedLinear(nn.Module):
    """Each token is scaled on its own, so that its tags do not depend on the other texts in its batch."""

    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        weight = plain.weight.detach()
        self._scales = weight.abs().amax(1).clamp(min=1e-9) / _WEIGHT_STEPS
        self._packed = torch.ops.onednn.qlinear_prepack((weight / self._scales[:, None]).round().to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.zeros(len(weight)) if plain.bias is None else plain.bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        rows = vectors.reshape(-1, vectors.shape[-1])
        scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=1e-9) / _STEPS
        # By way of int8, since the direct conversion is six times slower.
        steps = (rows * scales.reciprocal()).round_().to(torch.int8).view(torch.uint8).add_(_ZERO)
        sums = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, sums, scales, out=sums).view(*vectors.shape[:-1], -1)


def quantise(module: nn.Module) -> None:
    """Replace the linear layers in place, after which they cannot be trained. It does so only on x86 CPUs."""
    for parent, name, plain in _linear_layers(module):
        if plain.weight.is_cpu and torch.cpu.get_capabilities().get("avx2"):
            setattr(parent, name, QuantisedLinear(plain))


@contextmanager
def quantised(module: nn.Module) -> Iterator[None]:
    """Quantise the module for a while, and then give it its own layers back."""
    layers = _linear_layers(module)
    quantise(module)
    try:
        yield
    finally:
        for parent, name, plain in layers:
            setattr(parent, name, plain)


def _linear_layers(module: nn.Module) -> list[tuple[nn.Module, str, nn.Linear]]:
    """Each with its parent, and its name there."""
    return [
        (parent, name, child)
        for parent in module.modules()
        for name, child in parent.named_children()
        if type(child) is nn.Linear
    ]
