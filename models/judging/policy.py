"""The editable lists, as concept ids: what is serious, and what is a drug's purpose."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...config import UserError
from ...config.safety import BUNDLED_SERIOUS, SeriousEvents, load_intended, load_serious
from ..bundle import version_of
from ..normaliser.concepts import Concepts

if TYPE_CHECKING:
    from ...config import Settings


class Policy:
    """Raises UserError if a list names an unknown concept."""

    def __init__(self, settings: "Settings", concepts: Concepts) -> None:
        events, effects = load_serious(settings.serious), load_intended(settings.intended)
        self.serious = _concepts_of(events, concepts, settings.serious)
        bundled = self.serious
        if settings.serious != BUNDLED_SERIOUS:
            bundled = _concepts_of(load_serious(BUNDLED_SERIOUS), concepts, BUNDLED_SERIOUS)
        self.added, self.removed = self.serious - bundled, bundled - self.serious
        """How a team's list differs from the bundled one."""
        self.intended = {
            (drug.strip().lower(), concepts.require(name, str(settings.intended)))
            for effect in effects
            for drug in effect.drugs
            for name in effect.concepts
        }
        phrases = (
            r"\W+(?:(?:the|an?)\W+)?".join(map(re.escape, p.split())) for p in events.admission_phrases
        )
        self.admission = (
            re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.I) if events.admission_phrases else None
        )
        self.death = concepts.find("Death")
        # The rules are code, so their own source tells `reprocess` that they have changed.
        sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        self.version = version_of(repr((events, effects)).encode(), *sources)


def _concepts_of(events: SeriousEvents, concepts: Concepts, path: Path) -> set[str]:
    found = {concepts.require(name, str(path)) for names in events.groups.values() for name in names}
    # A published list has thousands of terms that SIDER lacks, and that no post can be coded to.
    found |= set(filter(None, map(concepts.find, events.published)))
    if events.published and not found:
        raise UserError(f"{path} names no known concept; its first term is {events.published[0]!r}")
    return found | {concepts.answered(concept) for concept in found}
