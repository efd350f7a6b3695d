"""Where trained models live: a folder each, with safetensors weights and a card."""

import hashlib
from pathlib import Path

from ..config import UserError

BUNDLED = Path(__file__).parent / "weights"


def model_folder(name: str, retrained: Path | None = None) -> Path:
    """The model's folder under `retrained` if it has one, otherwise the bundled one."""
    if retrained is None:
        return BUNDLED / name
    if not retrained.is_dir():
        raise UserError(f"no folder of models at {retrained}; make one with `sidestream train --output`")
    return retrained / name if (retrained / name).is_dir() else BUNDLED / name


def version_of(*parts: bytes) -> str:
    """A short digest that changes whenever one of the parts does."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:12]
