"""Whose a platform's record is, when it is too damaged to be a post."""

from ...events import Owner
from . import bluesky, mastodon, reddit, twitter
from .fields import Record, string

_PROFILES = ("user", "account", "author")


def platform_owner(record: Record) -> Owner | None:
    """Names the author as the platform's reader would have. None for a record of no known platform."""
    if did := string(record, "did"):
        rkey = string(record, "commit", "rkey")
        return Owner(bluesky.SOURCE, rkey and f"at://{did}/{bluesky.COLLECTION}/{rkey}", did)
    if did := string(record, "author", "did"):
        return Owner(bluesky.SOURCE, string(record, "uri"), did)
    post_id = string(record, "id_str") or string(record, "id")
    if isinstance(record.get("account"), dict):
        return Owner(mastodon.SOURCE, post_id, mastodon.address(record["account"]))
    if "subreddit" in record and "created_utc" in record:
        return Owner(reddit.SOURCE, post_id, reddit.author(string(record, "author")))
    if twitter.is_marked(record):
        return Owner(twitter.SOURCE, post_id, twitter.v1_author(record) or twitter.v2_author(record))
    return None


def without_profiles(record: Record) -> Record:
    """A profile holds names that no pseudonym replaces, and says nothing of why the record failed."""
    return {
        key: {} if key in _PROFILES and isinstance(value, dict) else value for key, value in record.items()
    }
