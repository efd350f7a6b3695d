"""Labels with the concepts that each section lists: TAC 2017's, and sentences of our own."""

import gzip
import hashlib
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ....config import UserError
from ...normaliser.concepts import Concepts
from ..records import Passage, Section

TAC = Path("labels/tac2017-train.json.gz")
EXAMPLES = Path(__file__).with_name("examples.txt")

_SECTIONS: dict[str, Section] = {
    "boxed warnings": "boxed_warning",
    "warnings and precautions": "warnings",
    "adverse reactions": "adverse_reactions",
}
_LISTING: tuple[Section, ...] = ("warnings", "adverse_reactions")
_SLOT = re.compile(r"\{([+-])\}")


class Marked(NamedTuple):
    label: str
    passage: Passage
    listed: set[str]
    unsure: set[str]
    """Marked as animal findings. Those marks are too noisy to learn from either way."""
    phrases: set[tuple[str, str]]
    """The words and the terms' names, each with its concept."""


def is_held_out(label: str) -> bool:
    """Whether a label is among the third that the reader's design never saw."""
    return hashlib.sha256(label.lower().encode()).digest()[0] % 3 == 0


def read_tac(data: Path, concepts: Concepts) -> list[Marked]:
    """A term that is none of our concepts is left out."""
    try:
        sections = json.loads(gzip.decompress((data / TAC).read_bytes()))
    except (OSError, EOFError, ValueError) as error:
        raise UserError(f"cannot read TAC 2017's labels in {data / TAC}: {error}") from None
    marked = []
    for section in sections:
        found: dict[bool, set[str]] = defaultdict(set)
        phrases = set()
        for words, preferred, _, lowest, *_, subject in section["adverse_events"]:
            if concept := concepts.find(str(preferred)):
                found[subject == "animal"].add(concept := concepts.answered(concept))
                phrases |= {
                    (phrase, concept) for phrase in (words, preferred, lowest) if isinstance(phrase, str)
                }
        passage = Passage(_SECTIONS[section["section_name"]], section["section_text"])
        marked.append(Marked(section["label_id"], passage, found[False], found[True] - found[False], phrases))
    return marked


def own_examples(phrases: list[tuple[str, str]], times: int, chance: random.Random) -> Iterator[Marked]:
    """Each of our sentences, with its `{+}` (listed) and `{-}` (not listed) filled in from `phrases`."""
    lines = [line for line in EXAMPLES.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    for line in lines * times:
        parts = _SLOT.split(line)
        listed = set()
        for at in range(1, len(parts), 2):
            phrase, concept = chance.choice(phrases)
            if parts[at] == "+":
                listed.add(concept)
            starts = re.search(r"(^|[.|] )$", parts[at - 1]) and (parts[at - 1] or at == 1)
            parts[at] = phrase.capitalize() if starts else phrase.lower()
        section = chance.choice(_LISTING)
        yield Marked("", Passage(section, "".join(parts)), listed, set(), set())
