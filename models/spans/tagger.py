"""The cascade: a CNN reads every window, and MiniLM reads again those that the CNN is unsure of."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from ..bundle import model_folder, version_of
from ..networks.devices import choose_device
from ..networks.pieces import load_pieces
from ..networks.weights import Weights, load_description, load_weights
from ..records import DrugMention
from .decoding import Mention, mentions_in
from .engines import Engine, OnnxEngine, Shape, TorchEngine
from .windows import Windower

if TYPE_CHECKING:
    from ...config import Settings


class Description(msgspec.Struct):
    """The contents of `model.json`."""

    drugs: list[str]
    """Those with a vector of their own."""
    small: Shape
    large: Shape
    blame: dict[str, float] = {}
    """The weight of each feature in choosing a suspect drug."""
    threshold: float = 0.5
    """The score at which a report is as likely as not: training had more reports than a stream has."""
    doubt: tuple[float, float] = (0.4, 0.85)
    """By default, a window is read again when the CNN scores one of its mentions in this range."""


class Tagger:
    def __init__(self, settings: "Settings") -> None:
        self._settings, self._device = settings, choose_device(settings.device)
        folder = model_folder("spans", settings.models)
        self._pieces = load_pieces(model_folder("pieces", settings.models))
        self.description, described = load_description(folder, Description)
        self._windower = Windower(self._pieces, self.description.drugs)
        small = load_weights(folder / "small.safetensors")
        self._large_weights = load_weights(folder / "large.safetensors")
        self.small = self._engine(self.description.small, small)
        parts = (small.version, self._large_weights.version, settings.profile)
        self.version = version_of(described, *(part.encode() for part in parts))

    @cached_property
    def large(self) -> Engine:
        """Built on first use, which a short run may never reach."""
        return self._engine(self.description.large, self.__dict__.pop("_large_weights"))

    def read(self, texts: Sequence[str], drugs: Sequence[Sequence[DrugMention]]) -> list[list[Mention]]:
        """The mentions in each text, given the drugs that it names."""
        windows = [
            (number, window)
            for number, (text, named) in enumerate(zip(texts, drugs, strict=True))
            for window in self._windower(text, named)
        ]
        logits = self.small([window for _, window in windows])
        found = [
            mentions_in(texts[n], window, rows) for (n, window), rows in zip(windows, logits, strict=True)
        ]
        if again := [index for index, mentions in enumerate(found) if self._in_doubt(mentions)]:
            for index, second in zip(again, self.large([windows[at][1] for at in again]), strict=True):
                number, window = windows[index]
                found[index] = mentions_in(texts[number], window, (logits[index] + second) / 2)
        by_text: list[list[Mention]] = [[] for _ in texts]
        for (number, _), mentions in zip(windows, found, strict=True):
            by_text[number] += mentions
        return by_text

    def _in_doubt(self, mentions: list[Mention]) -> bool:
        if self._settings.profile == "accurate":
            return bool(mentions)
        low, high = self.description.doubt
        return any(low <= mention.score <= high for mention in mentions)

    def _engine(self, shape: Shape, weights: Weights) -> Engine:
        if self._device == "cpu":
            return OnnxEngine(shape, weights, self._pieces, self._settings.threads)
        return TorchEngine(shape, weights, self._pieces, self._device)
