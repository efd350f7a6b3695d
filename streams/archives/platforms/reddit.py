"""Reddit: the submissions and comments of its dumps and listings."""

from ....models import Post
from ..dates import platform_time
from ..drafts import Draft
from .fields import Record, paragraphs, required, string, unescape

SOURCE = "reddit"

_PLACEHOLDERS = {"[deleted]", "[removed]", "[deleted by user]", "[ removed by reddit ]"}


def is_item(record: Record) -> bool:
    has_text = "body" in record or "selftext" in record or "title" in record
    return (
        has_text
        and "id" in record
        and "subreddit" in record
        and "created_utc" in record
        and "text" not in record
    )


def is_stub(record: Record) -> bool:
    """Whether a listing's item only says that there are more comments to load."""
    return record.get("kind") == "more" and isinstance(record.get("data"), dict)


def drafts(item: Record, line: int) -> list[Draft]:
    """Nothing for the placeholder of a removed post."""
    body = string(item, "body") or string(item, "selftext") or ""
    text = full_text(string(item, "title"), body)
    if not text and is_placeholder(body):
        return []
    post_id, link = required(item, "id"), string(item, "permalink")
    post = Post(
        id=post_id,
        text=text,
        author=author(string(item, "author")),
        source=SOURCE,
        lang=string(item, "lang"),
        drug=string(item, "drug"),
        condition=string(item, "condition"),
        url=f"https://www.reddit.com{link}" if link and link.startswith("/") else link,
        thread=(string(item, "link_id") or post_id).removeprefix("t3_"),
        repost=bool(item.get("crosspost_parent")),
        revised_at=platform_time(item.get("edited")),  # false, or a time
    )
    return [Draft(post, line, item["created_utc"], string(item, "subreddit"))]


def is_placeholder(text: str) -> bool:
    return text[:30].strip().lower() in _PLACEHOLDERS


def full_text(title: str | None, body: str) -> str:
    return unescape(paragraphs(*(part for part in (title, body) if part and not is_placeholder(part))))


def author(name: str | None) -> str | None:
    """All deleted accounts share one name, but are not one person."""
    return None if name == "[deleted]" else name
