"""The cascade: a CNN reads every window, and MiniLM reads again those that the CNN is unsure of."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from ..bundle import model_folder, version_of
from ..networks.devices import choose_device
from ..networks.pieces import load_pieces
from ..networks.weights import Floats, Weights, load_description, load_weights, sigmoid
from ..records import DrugMention
from .decoding import Mention, mentions_in
from .engines import Engine, OnnxEngine, Shape, TorchEngine
from .outputs import HOLDS_REPORT
from .windows import Windower

if TYPE_CHECKING:
    from ...config import Settings

_ACCURATE_FROM = 0.005


class Description(msgspec.Struct):
    """The contents of `model.json`."""

    drugs: list[str]
    """Those with a vector of their own."""
    small: Shape
    large: Shape | None
    blame: dict[str, float] = {}
    """The weight of each feature in choosing a suspect drug."""
    threshold: float = 0.5
    """The score from which a mention is a report."""
    doubt: tuple[float, float] = (0.15, 0.95)
    """By default, a window is read again when the CNN's chance that it holds a report is in this range."""
    large_weight: float = 0.65
    """The large tagger's share in the logits of a window that both read."""


class Tagger:
    def __init__(self, settings: "Settings") -> None:
        self._settings, self._device = settings, choose_device(settings.device)
        folder = model_folder("spans", settings.models)
        self._pieces = load_pieces(model_folder("pieces", settings.models))
        self.description, described = load_description(folder, Description)
        self._windower = Windower(self._pieces, self.description.drugs)
        small = load_weights(folder / "small.safetensors")
        self._large_weights = load_weights(folder / "large.safetensors") if self.description.large else small
        self.small = self._engine(self.description.small, small)
        parts = (small.version, self._large_weights.version, settings.profile)
        self.version = version_of(described, *(part.encode() for part in parts))

    @cached_property
    def large(self) -> Engine:
        """Built on first use, which a short run may never reach."""
        assert self.description.large
        return self._engine(self.description.large, self.__dict__.pop("_large_weights"))

    def read(self, texts: Sequence[str], drugs: Sequence[Sequence[DrugMention]]) -> list[list[Mention]]:
        """The mentions in each text, given the drugs that it names."""
        cut = [self._windower(text, named) for text, named in zip(texts, drugs, strict=True)]
        windows = [window for windows in cut for window in windows]
        logits = self.small(windows)
        if again := self._doubtful(logits):
            weight = self.description.large_weight
            for index, second in zip(again, self.large([windows[index] for index in again]), strict=True):
                logits[index] = (1 - weight) * logits[index] + weight * second
        rows = iter(logits)
        return [
            [mention for window in windows for mention in mentions_in(text, window, next(rows))]
            for text, windows in zip(texts, cut, strict=True)
        ]

    def _doubtful(self, logits: list[Floats]) -> list[int]:
        if self.description.large is None:
            return []
        low, high = (_ACCURATE_FROM, 1.0) if self._settings.profile == "accurate" else self.description.doubt
        chances = sigmoid(np.array([rows[0, HOLDS_REPORT] for rows in logits]))
        return np.flatnonzero((low <= chances) & (chances <= high)).tolist()

    def _engine(self, shape: Shape, weights: Weights) -> Engine:
        if self._device == "cpu":
            return OnnxEngine(shape, weights, self._pieces, self._settings.threads)
        return TorchEngine(shape, weights, self._pieces, self._device)
