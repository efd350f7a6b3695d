"""The concepts that can be answered: SIDER's preferred terms, and any that a team has added."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process

from ...config import UserError
from ...config.vocabulary import Entry, load_vocabulary
from ..bundle import model_folder, version_of

if TYPE_CHECKING:
    from ...config import Settings

SYNONYMS = Path(__file__).with_name("synonyms.txt")

_WORD = re.compile(r"\w+")
_ACCENT = re.compile("[\u0300-\u036f]")
_BRITISH = re.compile(r"[ao](?=e)|(?<=\wo)u(?=r)|(?<=i)[sz](?=[ae])|['’]s\b")


class Concepts:
    """Names by id, and the reverse. Loading this loads no network.

    >>> from sidestream.config import load_settings
    >>> concepts = Concepts.load(load_settings())
    >>> concepts.find("dizziness"), concepts.names[concepts.find("seizure")]
    ('C0012833', 'Convulsion')
    """

    def __init__(self, folder: Path, entries: Iterable[Entry] = ()) -> None:
        try:
            table = (folder / "concepts.tsv").read_text(encoding="utf-8")
        except OSError as error:
            raise UserError(f"cannot read the concepts in {folder}: {error.strerror}") from None
        rows = [line.split("\t") for line in table.splitlines()[1:]]
        self.names = {concept: name for concept, name, _ in rows}
        self.twins = {concept: twin for concept, _, twin in rows if twin}
        """Near twins, each with the concept that is answered in its place."""
        self.learned = [concept for concept, _, twin in rows if not twin]
        """The concepts that the network has a vector for, in its order."""
        self._ids = {name.casefold(): concept for concept, name in self.names.items()}
        self.added: dict[str, str] = {}
        """The team's phrases, each with its concept."""
        for entry in entries:
            self.add(entry)
        vars(self).pop("_other_names", None)  # if an entry needed them, they lack the later entries
        self.version = version_of(table.encode(), repr(sorted(self.added.items())).encode())

    @classmethod
    def load(cls, settings: "Settings") -> "Concepts":
        return cls(model_folder("normaliser", settings.models), load_vocabulary(settings.vocabulary))

    def answered(self, concept: str) -> str:
        """The concept that the models answer in this one's place: its near twin, or else itself."""
        return self.twins.get(concept, concept)

    def named(self, name_or_id: str) -> str | None:
        """The concept that has this very name or id."""
        wanted = " ".join(name_or_id.split())
        return next(
            (key for key in (wanted, wanted.upper()) if key in self.names), self._ids.get(wanted.casefold())
        )

    def find(self, name_or_id: str) -> str | None:
        """Like `named`, but a newer or everyday name will do, in US spelling or with its words reordered."""
        if concept := self.named(name_or_id):
            return concept
        as_written, in_any_order = self._other_names
        words = _words(name_or_id)
        return as_written.get(words) or in_any_order.get(tuple(sorted(words)))

    def require(self, name_or_id: str, where: str) -> str:
        """Like `find`, but raises UserError, with the likeliest spelling, for an unknown concept."""
        if concept := self.find(name_or_id):
            return concept
        likeliest = self.search(name_or_id, 1)
        hint = f"; did you mean {self.names[likeliest[0]]!r}?" if likeliest else ""
        raise UserError(f"{where}: {name_or_id!r} is not a known concept{hint}")

    def search(self, words: str, limit: int = 10) -> list[str]:
        """The concepts whose names hold these words, shortest first, and then those spelled like them."""
        wanted = words.casefold()
        holding = sorted(
            (name for name in self._ids if all(word in name for word in wanted.split())), key=len
        )
        alike = process.extract(wanted, list(self._ids), scorer=fuzz.ratio, limit=limit, score_cutoff=70)
        return [self._ids[name] for name in dict.fromkeys([*holding, *(match[0] for match in alike)])][:limit]

    def add(self, entry: Entry) -> None:
        # A team's own concept may have a name that is also a synonym of one of ours.
        known = self.named(entry.concept)
        if entry.concept_id and self.named(entry.concept_id) != known:
            raise UserError(
                f"vocabulary: {entry.concept!r} and the id {entry.concept_id!r} are different concepts"
            )
        if entry.concept_id and not known:
            self.names[entry.concept_id] = entry.concept
            self._ids[entry.concept.casefold()] = self.added[entry.concept] = entry.concept_id
        self.added[entry.phrase] = self.require(entry.concept, "vocabulary")

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """The bundled newer and everyday names, each with its concept. The normaliser never reads them."""
        lines = SYNONYMS.read_text(encoding="utf-8").splitlines()
        rows = (line.split(" = ") for line in lines if line and not line.startswith("#"))
        return {
            synonym: concept
            for name, synonyms in rows
            if (concept := self.named(name))
            for synonym in synonyms.split("|")
        }

    @cached_property
    def _other_names(self) -> tuple[dict[tuple[str, ...], str], dict[tuple[str, ...], str]]:
        """Built when a name is first missed, so that loading stays quick."""
        every = [*self.synonyms.items(), *self.added.items(), *self._ids.items()]
        as_written = {_words(name): concept for name, concept in every if _WORD.search(name)}
        return as_written, {tuple(sorted(words)): concept for words, concept in as_written.items()}


def _words(name: str) -> tuple[str, ...]:
    """A name's words, without accents or what British and US spelling differ in."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return tuple(_WORD.findall(_BRITISH.sub("", plain)))
