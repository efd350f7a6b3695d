"""Listening."""

import gc
import os
import socket
import sys
from contextlib import suppress

import uvicorn

from ...config import UserError
from ...streams.pipeline import StageLoader
from ..store import Store
from .accounts import has_users
from .app import create_app
from .guard import is_loopback
from .upkeep import upkeep


def serve(store: Store) -> None:
    """Serve the page on the settings' `host` and `port`, print its address, and block until Ctrl-C.

    Raises UserError if the port is taken, or if the host is not loopback and there is no user yet.
    """
    # A request gives up the interpreter for each row it reads. Behind a recount it must get it back soon.
    sys.setswitchinterval(0.0002)
    with listen(store) as listener, upkeep(store):
        server = make_server(store)
        gc.freeze()  # or a full collection walks every imported module in the middle of a request
        host, port = listener.getsockname()[:2]
        address = f"[{host}]" if ":" in host else host
        print(
            f"Serving {store.name} at http://{address}:{port}/ (Ctrl-C stops it)", file=sys.stderr, flush=True
        )
        with suppress(KeyboardInterrupt):  # uvicorn raises it again once it has shut down
            server.run([listener])


def listen(store: Store) -> socket.socket:
    host, port = store.settings.host, store.settings.port
    with store.read() as connection:
        if not is_loopback(host) and not has_users(connection):
            raise UserError(
                f"serving on {host!r} would show posts to anyone; "
                "first run `sidestream users add NAME --role reviewer`"
            )
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UserError(
            f"cannot listen on {host} port {port}: {cause}; give another --host or --port"
        ) from None
    # asyncio sets this only on sockets of its own. Without it, each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(store: Store, stages: StageLoader | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(store, stages),
        access_log=False,  # a search's words are in its address
        log_level="warning",
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
