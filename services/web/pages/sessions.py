"""Signing in and out."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from .. import accounts
from ..rendering import render
from ..site import SESSION_COOKIE, Shared

routes = APIRouter()

_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


@routes.get("/sign-in")
def form(request: Request, next: str = "/") -> Response:
    return render(request, "sign-in", next=next, name="", mistake=None)


@routes.post("/sign-in")
def sign_in(
    request: Request,
    site: Shared,
    name: Annotated[str, Form(max_length=200)] = "",
    password: Annotated[str, Form(max_length=1000)] = "",
    next: Annotated[str, Form()] = "/",
) -> Response:
    name, address = name.strip(), request.client.host if request.client else ""
    if wait_s := site.throttle.attempt(accounts.folded(name), address):
        mistake = f"Too many failed tries. Wait {wait_s} seconds."
        refusal = render(request, "sign-in", 429, next=next, name=name, mistake=mistake)
        refusal.headers["Retry-After"] = str(wait_s)
        return refusal
    with site.store.read() as connection:
        user = accounts.check_password(connection, name, password)
    if user is None:
        return render(
            request, "sign-in", 401, next=next, name=name, mistake="That name and password do not match."
        )
    site.throttle.succeeded(accounts.folded(name), address)
    with site.store.write() as connection:
        token = accounts.new_session(connection, user)
    response = RedirectResponse(next if _OWN_PAGE.fullmatch(next) else "/", 303)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(SESSION_COOKIE, token, httponly=True, samesite="lax", secure=secure)
    return response


@routes.post("/sign-out")
def sign_out(request: Request, site: Shared) -> Response:
    with site.store.write() as connection:
        accounts.end_session(connection, request.cookies.get(SESSION_COOKIE, ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(SESSION_COOKIE)
    return response
