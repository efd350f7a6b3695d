"""The templates, and the small functions that they use."""

from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..cases.wording import CRITERIA, ROLES, SITUATIONS
from ..figures.reports import is_single
from ..review.audit import Entry
from ..review.changes import REASONS
from ..store.erasure import has_demo_posts
from ..store.health import read_sources
from . import cards, charts, highlights, wording

FOLDER = Path(__file__).parent

_WATCHING = ("/", "/alerts", "/inbox", "/review")  # where a silent source would pass for a quiet day


def link(path: str, *names: str, **query: Any) -> str:
    """A local address. Names may hold any character, and parameters that are None or False are left out."""
    address = "/".join([path, *(quote(name, safe="") for name in names)])
    given = {name: value for name, value in query.items() if value is not None and value is not False}
    return f"{address}?{urlencode(given)}" if given else address


def web_link(url: str | None) -> str | None:
    """A post's own link, unless following it could run a script."""
    return url if url and url.lower().startswith(("https://", "http://")) else None


def figure(value: float | None) -> str:
    if value is None:
        return "–"
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) < 1 else f"{value:.1f}"


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def day(value: date | None, year: bool = True) -> str:
    if value is None:
        return "undated"
    return f"{value.day} {value:%b} {value.year}" if year else f"{value.day} {value:%b}"


def moment(value: datetime | None) -> str:
    return f"{day(value)}, {value:%H:%M}" if value else "undated"


def differences(entry: Entry) -> Iterator[tuple[str, Any, Any]]:
    """What an audit entry changed: a name, and its value before and after. Before is None for a new one."""
    for name, after in (entry.after or {}).items():
        before = entry.before.get(name) if entry.before else None
        if after != before and name not in ("concept_id", "start", "end", "alert", "why", "case"):
            yield name.replace("_", " "), None if before is None else _in_words(before), _in_words(after)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    words: dict[Any, str] = {**REASONS, **CRITERIA, **SITUATIONS}
    return "none" if value is None else words.get(str(value), str(value))


_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    figure=figure,
    plural=plural,
    day=day,
    month=lambda value: f"{value:%b} {value.year}",
    moment=moment,
    web_link=web_link,
    shown=highlights.shown,
    unescaped=highlights.unescaped,
    sentence=lambda text: text[:1].upper() + text[1:],
    json=lambda value: msgspec.json.encode(value).decode(),
)
_templates.globals.update(
    link=link,
    is_single=is_single,
    cards=cards,
    charts=charts,
    pieces=highlights.pieces,
    differences=differences,
    CRITERIA=CRITERIA,
    DETAILS=wording.DETAILS,
    LABELS=wording.LABELS,
    REASONS=REASONS,
    ROLES=ROLES,
    SITUATIONS=SITUATIONS,
    STATUSES=wording.STATUSES,
)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """Call it outside any transaction: it reads whether there is a demo, or a silent source."""
    user = getattr(request.state, "user", None)
    demo, silent = False, []
    if user and status == 200:
        with request.app.state.site.store.read() as connection:
            demo = has_demo_posts(connection)
            if request.scope["path"] in _WATCHING:
                silent = [source for source in read_sources(connection) if not source.alive]

    def here(**changes: Any) -> str:
        return link(quote(request.scope["path"]), **{**request.query_params, **changes})

    page = _templates.get_template(f"{template}.html").render(
        user=user,
        reviewer=user is not None and user.role == "reviewer",
        has_session=getattr(request.state, "has_session", False),
        demo=demo,
        silent=silent,
        path=request.scope["path"],
        asked=request.query_params,
        here=here,
        now=datetime.now(UTC),
        **values,
    )
    return HTMLResponse(page, status)


def render_problem(request: Request, status: int, message: str, headers: Mapping[str, str]) -> HTMLResponse:
    title = {410: "Erased", 403: "For reviewers only", 400: "That did not work"}.get(status)
    mendable = status == 400 and request.method == "GET"
    response = render(
        request,
        "problem",
        status,
        title=title or HTTPStatus(status).phrase,
        message=message,
        mendable=mendable,
    )
    response.headers.update(headers)
    return response
