"""Choosing between the CPU and CUDA, without importing PyTorch when there is no card."""

import shutil
from importlib.util import find_spec

from ...config import UserError


def choose_device(wanted: str) -> str:
    """`cpu` or `cuda`, for the setting `auto`, `cpu` or `cuda`. Raises UserError if CUDA cannot be had."""
    if wanted == "cpu" or (wanted == "auto" and not (shutil.which("nvidia-smi") and find_spec("torch"))):
        return "cpu"
    if not find_spec("torch"):
        raise UserError("--device cuda needs PyTorch; in sidestream's folder, run: pip install '.[gpu]'")
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if wanted == "auto":
        return "cpu"
    raise UserError("--device cuda was asked for, but PyTorch finds no CUDA device; use --device cpu")
