"""The editable lists, as concept ids: what is serious, and what is a drug's purpose."""

import re
from typing import TYPE_CHECKING

from ...config.safety import load_intended, load_serious
from ..bundle import version_of
from ..normaliser.concepts import Concepts

if TYPE_CHECKING:
    from ...config import Settings


class Policy:
    """Raises UserError if a list names an unknown concept."""

    def __init__(self, settings: "Settings", concepts: Concepts) -> None:
        events, effects = load_serious(settings.serious), load_intended(settings.intended)
        self.serious = {
            concepts.require(name, str(settings.serious))
            for names in events.groups.values()
            for name in names
        }
        self.serious |= {concepts.twins.get(concept, concept) for concept in self.serious}
        self.intended = {
            (drug.strip().lower(), concepts.require(name, str(settings.intended)))
            for effect in effects
            for drug in effect.drugs
            for name in effect.concepts
        }
        phrases = (
            r"\W+(?:(?:the|an?)\W+)?".join(map(re.escape, p.split())) for p in events.admission_phrases
        )
        self.admission = re.compile(rf"\b(?:{'|'.join(phrases) or '(?!)'})\b", re.I)
        self.death = concepts.find("Death")
        self.version = version_of(repr((events, effects)).encode())
