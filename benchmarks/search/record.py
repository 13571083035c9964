"""Record a table of small language models for the race, on a GPU:  python -m benchmarks.search.record OUT.npz

Transformers learn the characters of Python's standard library. Models of one shape train side by side, and share the
time that they took. A score is the loss on other text, 25 times a run. Needs torch, and 40 GB on the GPU.
"""

import argparse
import itertools
import json
import math
import sysconfig
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

SHAPES = {"width": ["32", "64", "128"], "layers": ["1", "2", "4"], "batch": ["16", "32", "64"]}
RECIPES = {
    "lr": ["0.0003", "0.001", "0.003", "0.01", "0.03", "0.1"],
    "weight_decay": ["0", "0.1", "1"],
    "warm_up": ["0.02", "0.3"],
    "dropout": ["0", "0.1", "0.3"],
    "schedule": ["constant", "cosine"],
}
CONTEXT, ALPHABET, HEAD = 64, 128, 16
EPOCHS, WINDOWS_AN_EPOCH, WINDOWS_TO_TEST = 25, 512, 128


def windows(device: str) -> Tensor:
    """Pieces of text, in a fixed random order."""
    text = b"".join(path.read_bytes() for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    letters = torch.frombuffer(bytearray(text), dtype=torch.uint8).long() % ALPHABET
    pieces = letters.unfold(0, CONTEXT + 1, CONTEXT + 1)
    return pieces[torch.randperm(len(pieces), generator=torch.Generator().manual_seed(0))].to(device)


class Models:
    """One for each recipe. A row of `weights` is a model."""

    def __init__(self, width: int, layers: int, recipes: list[tuple[str, ...]], device: str) -> None:
        block = [(width, 3 * width), (width, width), (width, 4 * width), (4 * width, width)]
        self._shapes = [(ALPHABET, width), (CONTEXT, width), (width, ALPHABET), *block * layers]
        self._sizes = [rows * columns for rows, columns in self._shapes]
        self.weights = (0.02 * torch.randn(len(recipes), sum(self._sizes), device=device)).requires_grad_()
        self._pace, self._power = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        numbers = [[*map(float, recipe[:-1]), recipe[-1] == "cosine"] for recipe in recipes]
        columns = torch.tensor(numbers, device=device).T[..., None]
        self._lr, self._decay, self._warm_up, self._dropout, self._cosine = columns

    def losses(self, text: Tensor, training: bool) -> Tensor:
        parts = self.weights.bfloat16().split(self._sizes, 1)
        letters, places, out, *blocks = (p.unflatten(1, s) for p, s in zip(parts, self._shapes, strict=True))
        kept = (1 - self._dropout[..., None]).bfloat16()

        def dropped(x: Tensor) -> Tensor:
            return x * (torch.rand_like(x) < kept) / kept if training else x

        def normed(x: Tensor) -> Tensor:
            return functional.rms_norm(x, x.shape[-1:], eps=1e-6)

        x = functional.one_hot(text[:, :-1].flatten(), ALPHABET).bfloat16() @ letters + places.repeat(1, len(text), 1)
        for attend, mix, up, down in zip(*[iter(blocks)] * 4, strict=True):
            heads = (normed(x) @ attend).view(-1, CONTEXT, 3, x.shape[-1] // HEAD, HEAD).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(*heads, is_causal=True)
            x = x + dropped(attended.transpose(1, 2).reshape(x.shape) @ mix)
            x = x + dropped(functional.gelu(normed(x) @ up) @ down)
        odds = functional.log_softmax(normed(x) @ out, -1, dtype=torch.float32)
        return -odds.gather(2, text[:, 1:].reshape(1, -1, 1).expand(len(x), -1, 1)).mean((1, 2))

    def learn(self, text: Tensor, step: int, steps: int) -> None:
        """One step of AdamW, with the gradient clipped to length 1."""
        (slope,) = torch.autograd.grad(self.losses(text, training=True).sum(), self.weights)
        fall = 1 - self._cosine * (1 - math.cos(math.pi * step / steps)) / 2
        lr = self._lr * (step / steps / self._warm_up).clamp(max=1) * fall
        with torch.no_grad():
            slope /= slope.norm(dim=1, keepdim=True).clamp(min=1)
            self._pace.lerp_(slope, 0.1)
            self._power.lerp_(slope.square_(), 0.01)
            size = (self._power / (1 - 0.99**step)).sqrt_().add_(1e-8)
            self.weights.mul_(1 - lr * self._decay).addcdiv_(self._pace * (lr / (1 - 0.9**step)), size, value=-1)


def curves(models: Models, batch: int, train: Tensor, test: Tensor) -> Tensor:
    steps, scores = WINDOWS_AN_EPOCH // batch, []
    for step in range(1, EPOCHS * steps + 1):
        models.learn(train[torch.randint(len(train), (batch,), device=train.device)], step, EPOCHS * steps)
        if step % steps == 0:
            with torch.no_grad():
                scores.append(models.losses(test, training=False))
    return torch.stack(scores, 1).cpu()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--windows", type=int, default=60_000, help="of text to train on; 1000 makes models overfit")
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    torch.manual_seed(0)
    text, recipes = windows(options.device), list(itertools.product(*RECIPES.values()))
    test, train = text[:WINDOWS_TO_TEST], text[WINDOWS_TO_TEST:][: options.windows]
    Models(32, 1, recipes, options.device).learn(train[:16], 1, 1)  # loading the GPU's libraries is not timed
    scores, seconds = [], []
    for shape in itertools.product(*SHAPES.values()):
        began, (width, layers, batch) = time.perf_counter(), map(int, shape)
        scores.append(curves(Models(width, layers, recipes, options.device), batch, train, test).numpy())
        seconds += [(took := time.perf_counter() - began) / len(recipes)] * len(recipes)
        print(*shape, f"{took:.1f} s, best loss {np.nanmin(scores[-1][:, -1]):.3f}", flush=True)
    table = np.concatenate(scores)
    table[~np.isfinite(table).all(1)] = np.nan  # to the race, a run that diverged is a crash
    meta = {"family": "curves", "minimize": True, "trainings": 64, "scope": SHAPES | RECIPES}
    np.savez_compressed(options.out, scores=table, seconds=np.array(seconds), meta=json.dumps(meta))


if __name__ == "__main__":
    main()
