"""A real server on loopback, and Chromium to look at it."""

import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from sidestream.services.web.server import listen, make_server
from sidestream.services.web.upkeep import upkeep

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def serving(store):
    """Serve a store whose `port` setting is 0, and give its address."""
    server = make_server(store)
    with listen(store) as listener, upkeep(store):
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
