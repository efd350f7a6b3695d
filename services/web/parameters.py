"""The query parameters that pages and the API share."""

from datetime import date
from typing import Annotated, Literal

from fastapi import Query
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from starlette.convertors import PathConvertor, register_url_convertor

from ...streams.screening import repair_text
from ..figures.reports import MOST_DAYS
from ..listings.filters import Filter
from ..vocabulary.labels.status import LabelStatus

Text = Annotated[str, AfterValidator(repair_text)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=200)]
Days = Annotated[int, Query(ge=0, le=MOST_DAYS, description="Up to the latest post. 0 is the whole history.")]
Cursor = Annotated[Text, Query(description="The `cursor` of the page before.")]
OrBlank = BeforeValidator(lambda given: given or None)  # a form sends its empty fields too
Day = Annotated[date | None, OrBlank]
Label = Annotated[LabelStatus | None, OrBlank]
Serial = Annotated[int, Field(ge=0, lt=2**31)]


class _Name(PathConvertor):
    """A name may hold a slash but is never empty, so that `/drugs/` leads to the list."""

    regex = ".+"


register_url_convertor("name", _Name())


class PostQuery(Filter):
    cursor: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=20, ge=1, le=200)


class SummaryQuery(BaseModel, frozen=True):
    since: Day = None
    until: Day = None
    dataset: Text | None = None
    lang: Literal["en", "fr"] = "en"
    confirmed: bool = Field(default=False, description="Count only what a reviewer has confirmed.")


class TrailQuery(BaseModel):
    post: Text | None = Field(default=None, description="A post's key.")
    alert: Text | None = Field(default=None, description="An alert's id.")
    before: Serial | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=200)
    actor: Text | None = Field(default=None, description="Who did it.")
    action: Text | None = Field(default=None, description="Such as `confirm`, `reject` or `dismiss`.")
    drug: Text | None = None
    concept: Text | None = None
    since: Day = None
    until: Day = None
