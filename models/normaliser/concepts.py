"""The concepts that can be answered: SIDER's preferred terms, and any that a team has added."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process

from ...config import UserError
from ...config.vocabulary import Entry, load_vocabulary
from ..bundle import model_folder, version_of

if TYPE_CHECKING:
    from ...config import Settings


class Concepts:
    """Names by id, and the reverse. Loading this loads no network.

    >>> Concepts.load(load_settings()).find("dizziness")
    'C0012833'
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
        self.version = version_of(table.encode(), repr(sorted(self.added.items())).encode())

    @classmethod
    def load(cls, settings: "Settings") -> "Concepts":
        return cls(model_folder("normaliser", settings.models), load_vocabulary(settings.vocabulary))

    def find(self, name_or_id: str) -> str | None:
        wanted = name_or_id.strip()
        return next(
            (key for key in (wanted, wanted.upper()) if key in self.names), self._ids.get(wanted.casefold())
        )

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
        known = self.find(entry.concept)
        if entry.concept_id and self.find(entry.concept_id) != known:
            raise UserError(
                f"vocabulary: {entry.concept!r} and the id {entry.concept_id!r} are different concepts"
            )
        if entry.concept_id and not known:
            self.names[entry.concept_id] = entry.concept
            self._ids[entry.concept.casefold()] = self.added[entry.concept] = entry.concept_id
        self.added[entry.phrase] = self.require(entry.concept, "vocabulary")
