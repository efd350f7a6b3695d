"""The training loop: seeded, with progress on stderr and a checkpoint after every epoch."""

import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..bundle import version_of

Item = TypeVar("Item")


@dataclass(frozen=True)
class Run:
    """How a training runs, as opposed to what it learns from."""

    seed: int = 0
    device: str = "cpu"
    checkpoints: Path | None = None
    effort: float = 1.0
    """Scales the number of epochs."""

    def epochs(self, usual: int) -> int:
        return max(1, round(usual * self.effort))

    def checkpoint(self, name: str, *inputs: object) -> Path | None:
        """A file named after what it was computed from, so that a run on other data starts afresh."""
        if self.checkpoints is None:
            return None
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        return self.checkpoints / f"{name}-{version_of(repr((self.seed, inputs)).encode())}.safetensors"


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def half_precision(device: str) -> Iterator[None]:
    """Multiply in bfloat16 where the hardware does it natively, which about halves a step."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:  # older releases of PyTorch cannot say
        native = hasattr(torch.cpu, "get_capabilities") and bool(
            torch.cpu.get_capabilities().get("avx512_bf16")
        )
    with torch.autocast(device, torch.bfloat16, enabled=native):
        yield


def batches_of_few_shapes(
    items: Iterable[Item], length: Callable[[Item], int], most_pieces: int, rng: random.Random
) -> list[list[Item]]:
    """Shuffled batches for `pad_roundly`, of few shapes: a CPU compiles its products anew for each."""
    by_length: dict[int, list[Item]] = {}
    for item in items:
        by_length.setdefault(_round_length(length(item)), []).append(item)
    batches = []
    for rounded, same in by_length.items():
        rng.shuffle(same)
        size = max(1, most_pieces // rounded)
        batches += [same[at : at + size] for at in range(0, len(same), size)]
    rng.shuffle(batches)
    return batches


def pad_roundly(rows: Sequence[NDArray[Any]], filling: float, device: str) -> Tensor:
    length = _round_length(max(map(len, rows)))
    padded = np.full((len(rows), length, *rows[0].shape[1:]), filling, rows[0].dtype)
    for padded_row, row in zip(padded, rows, strict=True):
        padded_row[: len(row)] = row
    return torch.from_numpy(padded).to(device)


def _round_length(length: int) -> int:
    return length + -length % (1 if length <= 12 else 4 if length <= 32 else 8 if length <= 128 else 16)


def fit(
    name: str,
    network: nn.Module,
    batches: Callable[[int, random.Random], Sequence[Item]],
    loss: Callable[[Item], Tensor],
    *,
    epochs: int,
    rate: Callable[[str], float],
    run: Run,
    checkpoint: Path | None = None,
    describe: Callable[[], str] = str,
) -> None:
    """Train with AdamW, warming up and then decaying to zero. `rate` gives each parameter's peak.

    A run that finds its checkpoint goes on from there, with fresh optimiser statistics.
    """
    torch.set_flush_denormal(True)
    peaks = {key: rate(key) for key, _ in network.named_parameters()}
    groups = [
        {"params": [value for key, value in network.named_parameters() if peaks[key] == peak], "peak": peak}
        for peak in sorted(set(peaks.values()))
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, betas=(0.9, 0.98), fused=True)
    for epoch in range(_resume(network, checkpoint), epochs):
        torch.manual_seed(run.seed * 1000 + epoch)
        started, total = time.monotonic(), 0.0
        steps = batches(epoch, random.Random(run.seed * 1000 + epoch))
        network.train()
        for step, batch in enumerate(steps, 1):
            done = (epoch + (step - 0.5) / len(steps)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / 0.05, (1 - done) / 0.95)
            value = loss(batch)
            optimiser.zero_grad()
            value.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            total += value.item()
            if step % 200 == 0:
                report(
                    f"{name}: epoch {epoch + 1}/{epochs}, step {step}/{len(steps)}, loss {total / step:.3f}"
                )
        network.eval()
        if checkpoint:
            save_tensors(checkpoint, {**network.state_dict(), "epochs": torch.tensor(epoch + 1)})
        took = time.monotonic() - started
        report(
            f"{name}: epoch {epoch + 1}/{epochs}, loss {total / len(steps):.3f}, {took:.0f} s {describe()}"
        )
    network.eval()


def remembered(checkpoint: Path | None, compute: Callable[[], Tensor]) -> Tensor:
    """A slow result, such as a teacher's answers, kept beside the checkpoints."""
    if checkpoint and checkpoint.exists():
        return load_file(checkpoint)["result"]
    result = compute()
    if checkpoint:
        save_tensors(checkpoint, {"result": result})
    return result


def save_tensors(path: Path, tensors: dict[str, Tensor]) -> None:
    unfinished = path.with_suffix(".part")
    save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, unfinished)
    unfinished.replace(path)


def _resume(network: nn.Module, checkpoint: Path | None) -> int:
    if checkpoint is None or not checkpoint.exists():
        return 0
    state = load_file(checkpoint)
    epochs = int(state.pop("epochs"))
    network.load_state_dict(state)
    return epochs
