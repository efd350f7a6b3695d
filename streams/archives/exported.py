"""Our own line listing, read back as the posts that it came from, so that a replay adds none twice."""

import re
from collections.abc import Mapping
from typing import Any

from ..events import ExportedPost
from .drafts import Draft
from .platforms.fields import string

MARKS = frozenset({"postkey", "posttext", "conceptid"})
_OVERFLOW = ("post_text_2", "post_text_3", "post_text_4")  # past what a workbook's cell holds
COLUMNS = {
    **{"text": "post_text", "id": "post_id", "date": "created_at", "key": "post_key"},
    **{name: name for name in ("author", "source", "url", "drug", "attribution", "condition", *_OVERFLOW)},
}

_DEFUSED = re.compile(r"'(?=[\t\n]|\s*[-=+@＝＋－＠])")
_KEY = re.compile(r"[0-9a-f]{32}")


def draft(fields: Mapping[str, Any], line: int) -> Draft | None:
    """None for a row without its post's text, which is withheld, has expired or stands in an earlier row."""

    def cell(name: str) -> str | None:
        value = string(fields, name)
        return value[1:] if value and _DEFUSED.match(value) else value

    if not (text := cell("text")):
        return None
    post = ExportedPost(
        key=key if _KEY.fullmatch(key := cell("key") or "") else "",
        id=cell("id") or "",
        text=text + "".join(string(fields, name) or "" for name in _OVERFLOW),
        author=cell("author"),
        source=cell("source"),
        url=cell("url"),
        drug=cell("drug") if cell("attribution") == "assumed" else None,
        condition=cell("condition"),
    )
    return Draft(post, line, fields.get("date"))
