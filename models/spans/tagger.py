"""The cascade: a gate clears some windows, a CNN reads the rest, and MiniLM what leaves it in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..bundle import model_folder, version_of
from ..networks.devices import choose_device
from ..networks.pieces import Ids, load_pieces
from ..networks.weights import Floats, Weights, load_description, load_weights
from ..records import ROLES, Document
from .description import Description, Shape
from .doubts import in_doubt
from .engines import Engine, load_engine
from .gate import NOTHING, Gate
from .outputs import COLUMNS, HOLDS_REPORT, MENTION_COLUMNS, ROLE
from .windows import Windower, Windows
from .words import Splitter, Words

if TYPE_CHECKING:
    from ...config import Settings

_LARGE_SHARE, _LARGE_SHARE_OF_FIRST_LAYOUT = 0.7, 0.6


@dataclass
class Reading:
    """What the taggers make of a batch of posts."""

    words: Words
    logits: Floats
    """A row for each word. Its HOLDS_REPORT is that of its window."""
    products: Floats
    """For each post, the logits of its product's roles."""


class Tagger:
    """One folder's pair of taggers."""

    def __init__(self, settings: "Settings", folder: Path | None = None) -> None:
        self._settings, self._device = settings, choose_device(settings.device)
        folder = folder or model_folder("spans", settings.models)
        self.pieces = load_pieces(model_folder("pieces", settings.models))
        self.description, described = load_description(folder, Description)
        self._first_layout = self.description.layout == 1
        self.split = Splitter(self.pieces)
        self._window = Windower(
            self.pieces, self.description.drugs, self.description.room, headed=not self._first_layout
        )
        small = load_weights(folder / "small.safetensors")
        self._large_weights = load_weights(folder / "large.safetensors")
        self.small = self._engine(self.description.small, small)
        parts = [small.version, self._large_weights.version, settings.profile]
        self._gate = None
        if self.description.gate and settings.profile != "accurate":
            gate = load_weights(folder / "gate.safetensors")
            self._gate = Gate(gate, self.description.gate)
            parts.append(gate.version)
        self.version = version_of(described, *(part.encode() for part in parts))

    @cached_property
    def large(self) -> Engine:
        """Built on first use, which a short run may never reach."""
        return self._engine(self.description.large, self.__dict__.pop("_large_weights"))

    def read(self, documents: Sequence[Document], words: Words) -> Reading:
        """`words` are what `split` gives for the documents."""
        windows = self._window(documents, words)
        products = np.zeros((len(documents), len(ROLES)), np.float32)
        if not windows.rows:
            return Reading(words, np.zeros((0, COLUMNS), np.float32), products)
        logits = self._first_reading(windows)
        if parts := in_doubt(logits, windows, self.description, self._settings.profile):
            self._read_again(logits, windows, parts)
        heads, of_words = logits[windows.heads], logits[windows.places]
        of_words[:, HOLDS_REPORT] = heads[:, HOLDS_REPORT].repeat(windows.sizes)
        if logits.shape[1] > MENTION_COLUMNS:
            products[windows.posts] = -np.inf
            np.maximum.at(products, windows.posts, heads[:, ROLE])
        return Reading(words, of_words, products)

    def _first_reading(self, windows: Windows) -> Floats:
        if self._gate is None or not (cleared := self._gate(windows.rows, windows.heads)).any():
            return np.concatenate(self.small(windows.rows))
        lengths = list(map(len, windows.rows))
        logits = np.tile(NOTHING, (sum(lengths), 1))
        if rest := [windows.rows[at] for at in np.flatnonzero(~cleared).tolist()]:
            logits[~cleared.repeat(lengths)] = np.concatenate(self.small(rest))
        return logits

    def _read_again(self, logits: Floats, windows: Windows, parts: dict[int, Ids]) -> None:
        share = _LARGE_SHARE_OF_FIRST_LAYOUT if self._first_layout else _LARGE_SHARE
        readings = self.large([windows.rows[at][kept] for at, kept in parts.items()])
        for (at, kept), second in zip(parts.items(), readings, strict=True):
            skip = len(kept) < len(windows.rows[at])  # the first piece speaks for the whole window
            places = windows.heads[at] + kept[skip:]
            logits[places] += share * (second[skip:] - logits[places])

    def _engine(self, shape: Shape, weights: Weights) -> Engine:
        return load_engine(shape, weights, self.pieces, self._device, self._settings.threads)
