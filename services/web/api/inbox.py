"""The inbox. All of it is for reviewers."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import Field

from ...cases import inbox, opening
from ...cases.changes import Dismissal, Reopening
from ...cases.inbox import InboxFilter, InboxPage, Item, Tier
from ...exports import export
from ...listings.posts import read_post
from ..parameters import Text
from ..site import Reviewer, Shared, Site, reviewing
from .posts import as_file
from .routing import Routes

routes = Routes(tags=["The inbox, for reviewers"], dependencies=[Depends(reviewing)])


class InboxQuery(InboxFilter):
    cursor: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=20, ge=1, le=200)


@routes.json("GET", "/inbox")
def list_inbox(site: Shared, query: Annotated[InboxQuery, Query()]) -> InboxPage:
    """One item a post: serious, possibly serious, special situations, not on the label, and the rest."""
    where = query.resolved(site.names)
    with site.store.read() as connection:
        return inbox.list_items(
            connection, site.store.settings, where, cursor=query.cursor, limit=query.limit
        )


@routes.json("GET", "/inbox/counts")
def count_inbox(site: Shared, query: Annotated[InboxFilter, Query()]) -> dict[Tier, int]:
    """How many items wait in each tier, up to 1,000."""
    where = query.resolved(site.names)
    with site.store.read() as connection:
        return inbox.count_items(connection, site.store.settings, where)


@routes.get("/inbox/export/{format}", response_class=StreamingResponse, operation_id="export_inbox")
def download_inbox(
    site: Shared, format: Literal["csv", "xlsx", "jsonl"], query: Annotated[InboxFilter, Query()]
) -> StreamingResponse:
    """The line listing of the waiting items, in the inbox's order."""
    waiting = partial(inbox.waiting_keys, settings=site.store.settings, where=query.resolved(site.names))
    return as_file(format, export(site.store, format, bom=True, only=waiting))


@routes.json("GET", "/inbox/{key}")
def get_item(site: Shared, key: Text) -> Item:
    """A post's item, whether it waits or has ended."""
    return _item(site, key)


def _item(site: Site, key: str) -> Item:
    with site.store.read() as connection:
        return inbox.read_item(connection, site.store.settings, read_post(connection, key))


@routes.json("POST", "/inbox/{key}/ending")
def end_item(site: Shared, user: Reviewer, key: Text, dismissal: Dismissal) -> Item:
    """End an item as not a case, or as a duplicate. One that has ended already answers 409."""
    opening.dismiss(site.store, key, dismissal, user.name)
    return _item(site, key)


@routes.json("POST", "/inbox/{key}/reopen")
def reopen_item(site: Shared, user: Reviewer, key: Text, reopening: Reopening) -> Item:
    """Take an ending back. If its case is untouched since, that is nullified, or loses the follow-up."""
    opening.reopen(site.store, key, reopening, user.name)
    return _item(site, key)
