"""The query parameters that pages and the API share."""

from datetime import date
from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator, BeforeValidator, Field
from starlette.convertors import PathConvertor, register_url_convertor

from ...streams.screening import repair_text
from ..listings.filters import Filter

Text = Annotated[str, AfterValidator(repair_text)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=200)]
Days = Annotated[int, Query(ge=7, le=365)]
Day = Annotated[date | None, BeforeValidator(lambda given: given or None)]
Serial = Annotated[int, Field(ge=0, lt=2**31)]


class _Name(PathConvertor):
    """A name may hold a slash but is never empty, so that `/drugs/` leads to the list."""

    regex = ".+"


register_url_convertor("name", _Name())


class PostQuery(Filter):
    q: str | None = Field(default=None, max_length=200, description="Words that the post must hold.")
    cursor: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=20, ge=1, le=200)
