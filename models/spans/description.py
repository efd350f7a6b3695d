"""The contents of a span model's `model.json`."""

from msgspec import Struct

from ..networks.pieces import WIDTH

NEVER = (1.0, 0.0)
"""A range that holds no chance."""


class Shape(Struct, frozen=True):
    """A CNN if it has dilations, otherwise a transformer."""

    width: int = WIDTH
    dilations: tuple[int, ...] = ()
    layers: int = 0
    informed: int = 1
    """How many of a CNN's last layers see a summary of the whole window."""


class Description(Struct):
    drugs: list[str]
    """Those with a vector of their own."""
    small: Shape
    large: Shape
    threshold: float = 0.5
    """The score at which a report is as likely as not: training had more reports than a stream has."""
    long_threshold: float | None = None
    """The same for a review or a long post, which report far more often than tweets."""
    doubt: tuple[float, float] = (0.4, 0.85)
    """A short post is read again when the CNN's chance that it holds a report is in this range."""
    grave_doubt: tuple[float, float] = (0.25, 0.75)
    """A passage of any post, when its chance of being serious is in this one."""
    situation_doubt: tuple[float, float] = NEVER
    """A passage of a review or a long post, when its chance of a situation is in this one."""
    gate: float = 0.0
    """A short post is not read at all when the gate's chance that it holds anything is below this."""
    layout: int = 1
    """Taggers of layout 1 find mentions and nothing else, and see no product or condition."""
    room: int = 80
    """The pieces of text in a window."""
    lines: dict[str, float] = {}
    """The score at which each sign is as likely as not. `possibly_serious` is a score of `serious`."""
