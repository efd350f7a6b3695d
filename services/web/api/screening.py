"""The screening log. All of it is for reviewers."""

from fastapi import Depends

from ...cases import screening
from ...cases.changes import SampleCheck, Signing
from ...cases.screening import ScreeningLog
from ..parameters import Day
from ..site import Reviewer, Shared, reviewing
from .routing import Routes

routes = Routes(tags=["The screening log, for reviewers"], dependencies=[Depends(reviewing)])


@routes.json("GET", "/screening")
def screening_log(site: Shared, since: Day = None, until: Day = None) -> ScreeningLog:
    """What was read and reviewed in a period, by default the last 30 days."""
    with site.store.read() as connection:
        return screening.read_log(connection, site.store.settings, *screening.period_of(since, until))


@routes.json("POST", "/screening/sign-off")
def sign_off(site: Shared, user: Reviewer, signing: Signing) -> ScreeningLog:
    """Sign a period off. A stale `version` answers 409."""
    return screening.sign_off(site.store, signing, user.name)


@routes.json("POST", "/screening/checks")
def record_check(site: Shared, user: Reviewer, check: SampleCheck) -> dict[str, str]:
    """Record what a post from `/samples` really held."""
    screening.record_check(site.store, check, user.name)
    return {"post": check.post, "found": check.found}
