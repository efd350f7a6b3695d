"""The difficulty stage: flags the hard terms in each reaction's concept name and phrase."""

import re
from typing import TYPE_CHECKING

from ..records import Document

if TYPE_CHECKING:
    from ...config import Settings

_WORD = re.compile(r"[^\W\d_]{4,}")


class DifficultyStage:
    """A word is hard when it is rare in general English."""

    def __init__(self, settings: "Settings") -> None:
        from wordfreq import get_frequency_dict

        self._common = {word for word, share in get_frequency_dict("en", "small").items() if share > 2e-6}
        self.versions = {"difficulty": "frequency"}

    def __call__(self, documents: list[Document]) -> list[Document]:
        for document in documents:
            for reaction in document.reactions:
                words = _WORD.findall(f"{reaction.concept or ''} {reaction.text}".lower())
                reaction.hard_terms = [word for word in dict.fromkeys(words) if word not in self._common]
                reaction.difficult = bool(reaction.hard_terms)
            document.versions = document.versions | self.versions
        return documents
