"""Trying the models on any text. Nothing is stored."""

from typing import Annotated

from fastapi import Depends, Query
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from ....config.limits import MAX_POST_CHARACTERS
from ....models import Candidate, Post
from ....streams.annotator import Annotation
from ...review.changes import Name
from ..site import Shared, signed_in
from .routing import Routes

routes = Routes(tags=["Models"], dependencies=[Depends(signed_in)])

Texts = Annotated[
    list[Annotated[str, StringConstraints(max_length=MAX_POST_CHARACTERS)]], Field(max_length=1000)
]


class Annotate(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: Texts
    drug: Name | None = Field(
        default=None, description="The medicine that the texts are about, if they name none."
    )


class Normalise(BaseModel):
    model_config = ConfigDict(extra="forbid")

    phrases: Texts


class Concept(Struct):
    concept_id: str
    concept: str


class Coded(Struct):
    """The concept is null when the normaliser abstains. The candidates are filled even then, best first."""

    text: str
    concept_id: str | None
    concept: str | None
    candidates: list[Candidate]


@routes.json("POST", "/annotate")
def annotate(site: Shared, body: Annotate) -> list[Annotation]:
    """The drugs and reactions in each text, as `sidestream annotate --json` gives them."""
    return site.annotate([Post(id=str(n), text=text, drug=body.drug) for n, text in enumerate(body.texts, 1)])


@routes.json("POST", "/normalise")
def normalise(site: Shared, body: Normalise) -> list[Coded]:
    """Code phrases to concepts."""
    return [
        Coded(text, best.concept_id if best else None, best.concept if best else None, candidates)
        for text, (candidates, best) in zip(body.phrases, site.normalise(body.phrases), strict=True)
    ]


@routes.json("GET", "/concepts")
def search_concepts(site: Shared, q: Annotated[str, Query(min_length=1, max_length=200)]) -> list[Concept]:
    """Concepts by id, by words of their name, or by their plain name in the glossary."""
    return [Concept(*found) for found in site.names.search_concepts(q).items()]
