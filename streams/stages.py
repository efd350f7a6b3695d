"""The model stages. Each is a function from a batch of documents to a batch of documents."""

from typing import TYPE_CHECKING, Literal, Protocol, get_args

from ..models import Document

if TYPE_CHECKING:
    from ..config import Settings

StageName = Literal["spans", "normaliser", "difficulty"]
STAGE_NAMES: tuple[StageName, ...] = get_args(StageName)


class Stage(Protocol):
    """Fills in the documents and returns them, in order. Running it twice gives the same result.

    A document's result never depends on its batch mates. It adds `versions` to each document's own.
    """

    @property
    def versions(self) -> dict[str, str]: ...

    def __call__(self, documents: list[Document]) -> list[Document]: ...


def load_stage(name: StageName, settings: "Settings") -> Stage:
    """Load one stage's model, and import no other's."""
    if name == "spans":
        from ..models.spans import SpanStage

        return SpanStage(settings)
    if name == "normaliser":
        from ..models.normaliser import NormaliserStage

        return NormaliserStage(settings)
    from ..models.difficulty import DifficultyStage

    return DifficultyStage(settings)
