"""A real server on loopback, and Chromium to look at it."""

import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from sidestream.services.web.server import listen, make_server
from sidestream.services.web.upkeep import upkeep

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# A slow machine could miss a message that fades after a few seconds.
_KEEP_MESSAGES = "{ const set = setTimeout; setTimeout = (work, ms) => ms > 2000 ? 0 : set(work, ms); }"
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
def watched_tab(browser, site, **options):
    """A tab in which a script error, a breach of the content policy or a foreign request fails the test."""
    problems = []
    with browser.new_context(base_url=site, **options) as context:
        context.add_init_script(_KEEP_MESSAGES)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(site) or problems.append(request.url))
        yield page
    assert problems == []


@contextmanager
def serving(store, stages=None):
    """Serve a store whose `port` setting is 0, and give its address."""
    server = make_server(store, stages)
    with listen(store) as listener, upkeep(store):
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
