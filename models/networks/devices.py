"""Choosing between the CPU and CUDA, without importing PyTorch when there is no card."""

import logging
import shutil
from importlib.util import find_spec

from ...config import UserError

log = logging.getLogger(__name__)


def choose_device(wanted: str) -> str:
    """`cpu` or `cuda`, for the setting `auto`, `cpu` or `cuda`. Raises UserError if CUDA cannot be had."""
    if wanted == "cpu" or (wanted == "auto" and not (shutil.which("nvidia-smi") and find_spec("torch"))):
        return "cpu"
    if not find_spec("torch"):
        raise UserError("--device cuda needs PyTorch; in sidestream's folder, run: pip install '.[gpu]'")
    import torch

    if not torch.cuda.is_available():
        if wanted == "auto":
            return "cpu"
        raise UserError("--device cuda was asked for, but PyTorch finds no CUDA device; use --device cpu")
    try:  # a card that PyTorch was not built for is still "available", and fails at its first kernel
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        problem = f"this PyTorch cannot use the card ({str(error).splitlines()[0]})"
        if wanted != "auto":
            raise UserError(f"{problem}; install a build for it, or use --device cpu") from None
        log.warning("%s, so the models run on the CPU", problem)
        return "cpu"
    return "cuda"
