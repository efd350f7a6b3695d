"""What is read in a label."""

from typing import Literal, NamedTuple

from msgspec import Struct

Section = Literal["boxed_warning", "warnings", "adverse_reactions"]
"""The parts of a label that list side effects, gravest first."""


class Passage(NamedTuple):
    section: Section
    text: str


class Effect(Struct):
    concept_id: str
    concept: str
    quote: str = ""
    sections: list[Section] = []
    """Each section that names it, gravest first."""
