"""Where messages go. A channel has one method, which returns None or what went wrong.

An address is a secret: no error, log line or table ever holds one.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Protocol
from urllib.parse import urlsplit

import msgspec

from ...config import UserError
from ...streams import metrics
from .notices import Notice, summary

TIMEOUT_S = 10

_MOST_LINES = 40  # chat services refuse long messages
_ORDER = ("sources", "cases", "rises", "serious")  # the commonest last, so that a flood hides no other
_NOUNS = {"serious": "serious post", "rises": "rise", "cases": "case deadline", "sources": "silent source"}


class Channel(Protocol):
    def send(self, notices: Sequence[Notice]) -> str | None: ...


class Webhook:
    """Posts each notice as JSON. Raises UserError for an address that is not HTTP."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise UserError("setting webhook_url: it must be an address like https://HOST/PATH")
        self._url = url

    def send(self, notices: Sequence[Notice]) -> str | None:
        import httpx

        (notice,) = notices
        line = summary(notice.alert, notice.alert.title) if notice.alert else notice.line
        fields = msgspec.to_builtins(notice.alert) or {"kind": "test"}
        body = fields | {"link": notice.link, "text": f"{escape(line, False)} {notice.link}"}
        headers = {"Idempotency-Key": notice.subject.partition(":")[2]}
        try:
            with httpx.stream("POST", self._url, json=body, headers=headers, timeout=TIMEOUT_S) as response:
                failure = None if response.is_success else f"status {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            failure = type(error).__name__
        metrics.WEBHOOKS.labels("failed" if failure else "sent").inc()
        return failure


class Messenger:
    """Sends notices as one e-mail or chat message, through Apprise. Raises UserError for a bad address."""

    def __init__(self, url: str, site: str) -> None:
        import apprise

        # Its own log can quote parts of an address.
        logging.getLogger(apprise.LOGGER_NAME).propagate = False
        asset = apprise.AppriseAsset(
            app_id="sidestream", app_desc="sidestream", image_url_mask="", image_url_logo=""
        )
        self._service = apprise.Apprise(asset=asset)
        self._site = site.rstrip("/")
        # One address each: a retry would otherwise repeat the message to those that had taken it.
        if not self._service.add(url.strip()) or len(self._service) != 1:
            raise UserError("its url must be one whole address that Apprise knows; see docs/notifications.md")
        self._format = "text" if self._service[0].notify_format == "text" else "markdown"

    def send(self, notices: Sequence[Notice]) -> str | None:
        ordered = sorted(notices, key=lambda notice: _ORDER.index(notice.topic))
        lines = [(notice.line, notice.link) for notice in ordered[:_MOST_LINES]]
        if len(ordered) > _MOST_LINES:
            lines.append((f"And {len(ordered) - _MOST_LINES:,} more.", f"{self._site}/"))
        # Given plain text, Apprise escapes the link for Teams, where it can then not be followed.
        layout = "{0}\n{1}" if self._format == "text" else "{0} [{1}]({1})"
        body = "\n\n".join(layout.format(*line) for line in lines)
        counts = Counter(_NOUNS[notice.topic] for notice in ordered)
        title = ", ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items())
        if len(ordered) == 1:
            title = ordered[0].line.partition(". ")[0].rstrip(".")
        result = self._service.notify(body, f"sidestream: {title}", body_format=self._format)
        if result:
            return None
        warnings = (entry.message for entry in result.logs() if entry.level in ("WARNING", "ERROR"))
        return next(warnings, "the service did not take it").rstrip(".")[:200]
