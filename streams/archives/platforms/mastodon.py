"""Mastodon: statuses, and the events of its streams."""

import html
import re

from ....models import Post
from ...events import Deletion, Event
from ..dates import platform_time
from ..json_values import parse
from .fields import Record, dig, paragraphs, required, string

SOURCE = "mastodon"

_TAG = re.compile(r"""<(/?)([a-zA-Z]\w*+)(?:[^<>"']++|"[^"<>]*+"|'[^'<>]*+')*+>""")
_BLOCKS = {"p", "div", "blockquote", "ul", "ol", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
_HOST = re.compile(r"https?://([^/]+)")


def events(record: Record) -> list[Event] | None:
    if "content" in record and isinstance(record.get("account"), dict):
        return [from_status(record)]
    if "event" in record and ("payload" in record or "stream" in record):
        return from_stream(required(record, "event"), record.get("payload"))
    return None


def from_stream(name: str, payload: object) -> list[Event]:
    if name == "delete":
        return [Deletion(source=SOURCE, id=required({"payload": payload}, "payload").strip('" '))]
    if name not in ("update", "status.update"):
        return []
    status = parse(payload) if isinstance(payload, str) else payload
    if not isinstance(status, dict):
        raise ValueError("the status is not valid JSON")
    return [from_status(status)]


def from_status(status: Record) -> Post:
    """A post goes by the instance's own id, because that is all that its deletion will name."""
    boosted = status.get("reblog")
    shown = boosted if isinstance(boosted, dict) else status
    post_id = required(status, "id")
    return Post(
        id=post_id,
        text=paragraphs(string(shown, "spoiler_text"), html_to_text(required(shown, "content"))),
        created_at=platform_time(status.get("created_at")),
        author=address(status.get("account")),
        source=SOURCE,
        lang=string(status, "language"),
        url=string(status, "url") or string(status, "uri"),
        thread=string(status, "in_reply_to_id") or post_id,
        repost=bool(boosted),
        revised_at=platform_time(status.get("edited_at")),
    )


def address(account: object) -> str | None:
    """`name@instance`, which an instance shortens for its own accounts."""
    name = string(account, "acct") or string(account, "username") or string(account, "id")
    host = _HOST.match(str(dig(account, "url")))
    return f"{name}@{host[1]}" if name and host and "@" not in name else name


def html_to_text(markup: str) -> str:
    """Flatten the sanitised HTML of a status. Quoted lines begin with "> ".

    >>> html_to_text('<p>on <a href="/tags/zoloft">#<span>Zoloft</span></a> &amp; dizzy</p><p>help</p>')
    'on #Zoloft & dizzy\\n\\nhelp'
    """
    lines, quoted, at = [""], 0, 0

    def write(piece: str) -> None:
        first, *others = html.unescape(piece).split("\n")
        lines[-1] += f"> {first}" if quoted and first.strip() and not lines[-1] else first
        lines.extend(f"> {line}" if quoted and line.strip() else line for line in others)

    for tag in _TAG.finditer(markup):
        write(markup[at : tag.start()])
        at, closing, name = tag.end(), bool(tag[1]), tag[2].lower()
        if name == "blockquote":
            quoted = max(0, quoted + (-1 if closing else 1))
        if name in _BLOCKS:
            lines += ["", ""]
        elif name == "br" or (name == "li" and closing):
            lines.append("")
    write(markup[at:])
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in lines)).strip()
