"""The encoder in PyTorch, with its own weights frozen and an adapter to train."""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from assistant.language.encoder.transformer import HEADS, LAYERS, encoder

WIDTH = 384
_DROPOUT = 0.1
_WARM_UP = 0.07


class Adapted(nn.Module):
    def __init__(self, rank: int) -> None:
        super().__init__()
        self.frozen = {name: torch.from_numpy(each) for name, each in encoder().weights.items()}
        self.trained: dict[str, Tensor] = {}
        for layer, part in product(range(LAYERS), ("attend", "merge", "widen", "narrow")):
            name = f"{layer}.{part}"
            outputs, inputs = self.frozen[name].shape
            self.trained[f"{name}.down"] = torch.randn(rank, inputs) / (3 * inputs) ** 0.5
            self.trained[f"{name}.up"] = torch.zeros(outputs, rank)
            self.frozen[name] = self.frozen[name].bfloat16()

    def encode(self, inputs: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """As `Encoder.run`, for a padded batch: a vector for each piece, and their mean."""
        placed = inputs + self.frozen["positions"][: present.shape[1]]
        state = self._normalised("input", self.drop(placed))
        for layer in range(LAYERS):
            mixed = self._linear(f"{layer}.attend", state).unflatten(-1, (3, HEADS, -1))
            query, key, value = mixed.permute(2, 0, 3, 1, 4).float()
            attended = functional.scaled_dot_product_attention(
                query, key, value, present[:, None, None]
            )
            merged = self._linear(f"{layer}.merge", attended.transpose(1, 2).flatten(2))
            state = self._normalised(f"{layer}.merge", state + self.drop(merged))
            widened = functional.gelu(self._linear(f"{layer}.widen", state))
            narrowed = self._linear(f"{layer}.narrow", widened)
            state = self._normalised(f"{layer}.narrow", state + self.drop(narrowed))
        return state, (state * present[..., None]).sum(1) / present.sum(1, keepdim=True)

    def drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, _DROPOUT, self.training)

    def optimiser(self, rate: float, steps: int) -> Callable[[Tensor], None]:
        """A function that takes one step down a loss. The rate rises, then falls to nothing."""
        parameters = [each.requires_grad_() for each in self.trained.values()]
        adam = torch.optim.AdamW(parameters, rate, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            adam, lambda done: min((done + 1) / (_WARM_UP * steps), 1) * (1 - done / steps)
        )

        def step(loss: Tensor) -> None:
            adam.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, 1)
            adam.step()
            schedule.step()

        return step

    def save(self, path: Path, **labels: list[str]) -> None:
        weights = {name: each.detach().half().numpy() for name, each in self.trained.items()}
        np.savez_compressed(path, **labels, **weights)

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            inputs = inputs.bfloat16()
            thin = functional.linear(inputs, self.trained[f"{name}.down"])
            outputs = functional.linear(inputs, self.frozen[name], self.frozen[f"{name}.bias"])
            return outputs + functional.linear(thin, self.trained[f"{name}.up"])

    def _normalised(self, name: str, state: Tensor) -> Tensor:
        gain, shift = self.frozen[f"{name}.gain"], self.frozen[f"{name}.shift"]
        return functional.layer_norm(state, gain.shape, gain, shift, 1e-12)
