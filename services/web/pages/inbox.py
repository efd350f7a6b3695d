"""The inbox, and the samples whose checks go in the screening log."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from ....models import Reaction
from ...cases import wording
from ...cases.changes import FOUND, NOT_A_CASE
from ...cases.inbox import MOST_COUNTED, InboxPage
from ...cases.listing import open_cases
from ...cases.screening import read_checks
from ...listings.filters import Filter
from ...listings.posts import Mention, StoredPost, read_posts
from ...listings.queue import Sample
from ...vocabulary.labels.status import read_label_sources
from ..api import inbox as api
from ..api.posts import sample_posts
from ..parameters import Text
from ..problems import Mistakes
from ..rendering import link, render
from ..site import Reviewer, Shared, reviewing

routes = APIRouter(dependencies=[Depends(reviewing)])


def _marks(post: StoredPost) -> list[Mention | Reaction]:
    """The reactions, and the words behind a criterion or a situation as if they were reactions."""
    names: dict[str, str] = dict([*wording.CRITERIA.items(), *wording.SITUATIONS.items()])
    held = {*post.seriousness, *post.tags, *["serious"] * bool(post.seriousness or post.possibly_serious)}
    marks: list[Mention | Reaction] = list(post.reactions)
    for one in post.evidence:
        if one.kind in held and not any(one.start < mark.end and mark.start < one.end for mark in marks):
            mark = Reaction(text="", start=one.start, end=one.end, status="reported")
            mark.concept, mark.serious = names.get(one.kind, one.kind), one.kind not in post.tags
            marks.append(mark)
    return marks


_WORDS = {
    "marks": _marks,
    "wording": wording,
    "NOT_A_CASE": NOT_A_CASE,
    "MOST_COUNTED": MOST_COUNTED,
}
_SAMPLED = 10


@routes.get("/inbox")
def inbox(request: Request, site: Shared) -> Response:
    page, counts, query = InboxPage([], None), {}, api.InboxQuery()
    with Mistakes() as mistakes:
        query = api.InboxQuery.model_validate(dict(request.query_params))
        page, counts = api.list_inbox(site, query), api.count_inbox(site, query)
    with site.store.read() as connection:
        overdue = sum(case.overdue for case in open_cases(connection))
        labels = bool(read_label_sources(connection))
    filters = query.model_dump(include=set(Filter.model_fields), exclude_defaults=True)
    shown = {"page": page, "counts": counts, "overdue": overdue, "query": query, "filters": filters}
    shown |= {"labels": labels, "mistake": mistakes.message}
    return render(request, "cases/inbox", mistakes.status, **shown, **_WORDS)


@routes.get("/inbox/{key}")
def item(request: Request, site: Shared, key: Text) -> Response:
    return render(request, "cases/item", 200, item=api.get_item(site, key), **_WORDS)


@routes.get("/screening/sample/{kind}")
def sample(
    request: Request, site: Shared, user: Reviewer, kind: Sample, posts: Text | None = None
) -> Response:
    """The address names the posts that were drawn, so that Back and a reload show the same ones."""
    if posts is None:
        drawn = ",".join(post.key for post in sample_posts(site, kind, limit=_SAMPLED))
        return RedirectResponse(link("/screening/sample", kind, posts=drawn), 303)
    keys = posts.split(",")[:_SAMPLED]
    with site.store.read() as connection:
        found, checked = read_posts(connection, keys), read_checks(connection, keys, user.name)
    return render(
        request, "cases/sample", 200, kind=kind, posts=found, checked=checked, FOUND=FOUND, **_WORDS
    )
