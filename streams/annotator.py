"""Reads posts with the models and stores nothing."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from msgspec import UNSET, Struct, UnsetType

from ..config import Settings, load_settings
from ..models import Detail, Document, DrugMention, Evidence, Post, Reaction
from ..models.records import Criterion, Role, Tag
from .batching import MAX_BATCH_CHARACTERS
from .language import reads_foreign
from .pipeline import Failure, StageLoader, load_stages
from .pool import StagePool
from .screening import OTHER_LANGUAGE, refusal, repair, skip_reason
from .stages import Stage


class Annotation(Struct, kw_only=True):
    """What was found in one post. As JSON it is a line of `sidestream annotate --json`."""

    id: str
    created_at: datetime | None
    text: str
    drugs: list[DrugMention] = []
    reactions: list[Reaction] = []
    assumed_drug: str | None = None
    tags: list[Tag] = []
    assumed_role: Role | None = None
    seriousness: list[Criterion] = []
    possibly_serious: bool = False
    details: list[Detail] = []
    evidence: list[Evidence] = []
    versions: dict[str, str] = {}
    skipped: str | UnsetType = UNSET
    """Why the post was not read. It is false in Python, and absent from JSON, for a post that was."""


_FOUND = [name for name in Annotation.__struct_fields__ if name in Document.__struct_fields__]


class Annotator:
    """Finds the drugs and reactions in texts or posts. The models load on first use.

    With several `workers`, a long stream is spread over that many spawned processes, so the calling
    script needs an `if __name__ == "__main__"` guard.

    >>> found = Annotator().annotate("head spinning since I upped the Zoloft")
    >>> [drug.name for drug in found.drugs]
    ['sertraline']
    """

    def __init__(
        self, settings: Settings | None = None, *, workers: int = 1, stages: StageLoader | None = None
    ) -> None:
        settings = settings or load_settings()
        self._batch_size = settings.batch_size
        # Small batches of long posts, so that no process is left to finish a large one alone.
        self._most_characters = MAX_BATCH_CHARACTERS // (8 if workers > 1 else 1)
        self._pool = StagePool(
            partial(_with_drugs, settings, stages or partial(load_stages, settings)), workers
        )

    def annotate(self, post: Post | str) -> Annotation:
        (annotation,) = self.annotate_all([post])
        return annotation

    def annotate_all(self, posts: Iterable[Post | str]) -> Iterator[Annotation]:
        """Yield one result for each post, in order, with or without a drug. Texts are numbered from 1."""
        for annotations, processed in self._pool.map(self._jobs(posts)):
            to_fill = [annotation for annotation in annotations if not annotation.skipped]
            for annotation, result in zip(to_fill, processed.results, strict=True):
                _fill(annotation, result)
            yield from annotations

    def _jobs(self, posts: Iterable[Post | str]) -> Iterator[tuple[list[Annotation], list[Document]]]:
        annotations: list[Annotation] = []
        documents: list[Document] = []
        characters = 0
        for number, given in enumerate(posts, 1):
            post = repair(Post(id=str(number), text=given) if isinstance(given, str) else given)
            reason = refusal(post) or skip_reason(post) or (reads_foreign(post) and OTHER_LANGUAGE)
            annotations.append(
                Annotation(id=post.id, created_at=post.created_at, text=post.text, skipped=reason or UNSET)
            )
            if not reason:
                documents.append(Document(post=post))
            characters += len(post.text)
            if len(annotations) >= self._batch_size or characters >= self._most_characters:
                yield annotations, documents
                annotations, documents, characters = [], [], 0
        if annotations:
            yield annotations, documents


class _DrugStage:
    """Nothing is filtered here, so the drugs are found in the model processes, which spares the parent."""

    def __init__(self, settings: Settings) -> None:
        from .drug_filter import DrugFilter

        self._drugs = DrugFilter(settings.watchlist, models=settings.models)
        self.versions = {"drugs": self._drugs.finder.version}

    def __call__(self, documents: list[Document]) -> list[Document]:
        return [self._drugs.read(document.post) for document in documents]


def _with_drugs(settings: Settings, load: StageLoader) -> dict[str, Stage]:
    return {"drugs": _DrugStage(settings), **load()}


def _fill(annotation: Annotation, result: Document | Failure) -> None:
    if isinstance(result, Failure):
        annotation.skipped = result.reason
        return
    for name in _FOUND:
        setattr(annotation, name, getattr(result, name))
