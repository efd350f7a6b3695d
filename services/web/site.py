"""What requests share: the database, the models, and who is asking."""

import threading
from functools import cached_property, partial
from typing import Annotated

from fastapi import Depends, Header, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Connection

from ...models import Post
from ...models.normaliser.normaliser import Coding, Normaliser
from ...streams.annotator import Annotation, Annotator
from ...streams.pipeline import StageLoader
from ..figures.kept import Kept, read_basis
from ..review.audit import local_actor
from ..signals.job import detect
from ..store import Store
from ..summaries import Summary, summarise
from ..vocabulary.names import Names
from . import accounts
from .accounts import User
from .guard import host_name, is_loopback
from .parameters import SummaryQuery
from .throttle import Throttle

SESSION_COOKIE = "sidestream_session"


class Site:
    """One for each server. The models load when a text is first tried."""

    def __init__(self, store: Store, stages: StageLoader | None = None) -> None:
        self.store = store
        self.names = Names(store)
        self.throttle = Throttle()
        self.kept = Kept()
        self._stages = stages
        self._models = threading.Lock()  # one request at a time, so that they leave the pages a core

    def summary(self, drug: str, query: SummaryQuery) -> Summary:
        count = partial(summarise, self.store, drug, **query.model_dump())
        generic = self.names.generic(drug)
        with self.store.read() as connection:
            basis = read_basis(connection, generic)
        return self.kept.get(("summary", drug, query), count, basis)

    def annotate(self, posts: list[Post]) -> list[Annotation]:
        with self._models:
            return list(self._annotator.annotate_all(posts))

    def normalise(self, phrases: list[str]) -> list[Coding]:
        with self._models:
            return self._normaliser.normalise(phrases)

    @cached_property
    def _annotator(self) -> Annotator:
        return Annotator(self.store.settings, stages=self._stages)

    @cached_property
    def _normaliser(self) -> Normaliser:
        return Normaliser(self.store.settings)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Shared = Annotated[Site, Depends(_site)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def is_local(request: Request) -> bool:
    """The request comes from this machine, and not through a proxy that serves other people."""
    forwarded = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    client = request.client.host if request.client else ""
    return is_loopback(client) and is_loopback(host_name(request.headers["host"])) and not forwarded


def signed_in(request: Request, site: Shared, bearer: Bearer) -> User:
    """Until there has been a user, the person at this machine is a reviewer, and nobody else gets in."""
    token = bearer.credentials if bearer else request.cookies.get(SESSION_COOKIE)
    with site.store.read() as connection:
        user = accounts.user_of(connection, token) if token else None
        request.state.has_session = user is not None
        user = user or _local_user(request, site, connection)
    if user is None:
        raise HTTPException(401, "sign in, or send a token", {"WWW-Authenticate": "Bearer"})
    request.state.user = user
    return user


def _local_user(request: Request, site: Site, connection: Connection) -> User | None:
    if is_loopback(site.store.settings.host) and is_local(request) and not accounts.needs_sign_in(connection):
        return User(local_actor(), "reviewer")
    return None


Viewer = Annotated[User, Depends(signed_in)]


async def reviewing(user: Viewer) -> User:
    if user.role != "reviewer":
        raise HTTPException(403, "a viewer sees counts only; posts and decisions need the reviewer role")
    return user


Reviewer = Annotated[User, Depends(reviewing)]


def recounting(site: Shared, user: Viewer, x_recount: Annotated[bool, Header()] = False) -> None:
    """After a decision, the page's script asks for figures that hold it already."""
    if x_recount and user.role == "reviewer":
        detect(site.store)
