"""Which column, or which key of a JSON record, holds what, and how a row becomes a post."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...models import Post
from ..events import Owner
from . import exported
from .dates import platform_time
from .drafts import Draft
from .platforms import reddit
from .platforms.fields import paragraphs

# The usual names for each role, best first, in lower case and without spaces or punctuation.
_USUAL = {
    "text": """posttext fulltext text tweettext tweet body selftext rawcontent content message
        reviewtext review commenttext commentbody comment postbody postcontent tweetcontent messagetext
        messagebody reviewbody bodytext textoriginal post statustext caption narrative feedback tweets
        posts reviews comments description""",
    "title": "title posttitle reviewtitle subject headline",
    "id": """idstr id tweetid commentid reviewid messageid statusid postid submissionid uniqueid
        recordid reportid identifier""",
    "date": """createdat createdutc createddate createdtime createdon created datecreated creationdate
        datetime timestamp postedat dateposted postdate posteddate postedon posted publishedat
        publisheddate published tweetcreatedat tweetdate reviewdate commentdate dateutc datetimeutc
        timestamputc createdatutc timestampms date time""",
    "time": "time timeutc",
    "author": """author authorid userid username screenname userscreenname authorname authorusername
        user handle reviewer poster postedby""",
    "drug": "drug drugname medicine medicinename medication medicationname urldrugname",
    "condition": "condition conditionname medicalcondition conditiontreated indication",
    "lang": "lang language languagecode",
    "source": "source platform",
    "url": "url permalink posturl tweeturl link",
    "thread": "thread threadid conversationid linkid",
    "subreddit": "subreddit subredditname subredditnameprefixed",
    "repost": "repost isrepost isretweet",
    "revised": "revisedat",
    "withheld": "withheld",
    "selftext": "selftext",
}
_NAMES = {role: names.split() for role, names in _USUAL.items()}
TEXT_NAMES = frozenset(_NAMES["text"])
USUAL_NAMES = frozenset(name for names in _NAMES.values() for name in names)
_NOT_IN_A_NAME = re.compile(r"[\W_]+")
PLATFORMS = {"x": "x", "twitter": "x", "bluesky": "bluesky", "mastodon": "mastodon", "reddit": "reddit"}
_LONGEST_ROW_NUMBER = 9
_CLOCK = re.compile(r"\d\d?(:\d\d| ?[ap]\.?m)", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00(\.0+)?)?(Z|\+00:00)?$")
ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+\d\d")


def column_key(name: object) -> str:
    return _NOT_IN_A_NAME.sub("", str(name)[:100].lower())


class Layout:
    """Where each role is among `names`. `chosen` overrides the usual names, by name or by number from 1."""

    def __init__(self, names: Sequence[object], chosen: Mapping[str, str]) -> None:
        keys = [column_key(name) for name in names]
        self.exported = exported.MARKS.issubset(keys)
        """It is our own line listing, in which `text` is only a reaction's words."""
        self.places: dict[str, int] = {}
        self.missing: dict[str, str] = {}
        """The chosen columns that are not there."""
        if self.exported:
            chosen = {role: name for role, name in exported.COLUMNS.items() if column_key(name) in keys}
        for role, name in chosen.items():
            if column_key(name) in keys:
                self.places[role] = keys.index(column_key(name))
            elif name.isdecimal() and 0 < int(name) <= len(keys):
                self.places[role] = int(name) - 1
            else:
                self.missing[role] = name
        for role, usual in () if self.exported or USUAL_NAMES.isdisjoint(keys) else _NAMES.items():
            free = (keys.index(key) for key in usual if key in keys)
            place = next((place for place in free if place not in self.places.values()), None)
            if place is not None and role not in chosen:
                self.places[role] = place
        self.has_text = "text" in self.places or ("title" in self.places and "text" not in chosen)
        self._from_reddit = not {"createdutc", "selftext"}.isdisjoint(keys)
        self._native = False

    @classmethod
    def of_record(cls, keys: Sequence[str], chosen: Mapping[str, str]) -> "Layout":
        """A record with a `text` key is a native post, whose text and source are taken as they are."""
        if "text" not in keys or "post_key" in keys or "text" in chosen or "title" in chosen:
            return cls(keys, chosen)
        layout = cls(keys, {**chosen, "text": str(keys.index("text") + 1)})
        layout.places.pop("title", None)
        layout._from_reddit, layout._native = False, True
        return layout

    def draft(self, row: Sequence[Any], line: int) -> Draft | None:
        """None for the placeholder of a removed post. Raises ValueError for a text that is no string."""
        fields = {role: row[place] for role, place in self.places.items()}
        if self.exported:
            return exported.draft(fields, line)
        get = fields.get
        text, title = get("text"), get("title")
        if not isinstance(text, str):
            if text is not None or not isinstance(title, str):
                raise ValueError('the field "text" is missing or is not text')
            text = ""
        author = _name(get("author"))
        if self._from_reddit:
            text, author = text or _name(get("selftext")) or "", reddit.author(author)
            if not title and reddit.is_placeholder(text):
                return None
            text = reddit.full_text(_name(title), text)
        elif title:
            text = paragraphs(_name(title), text)
        post = Post(id=_name(get("id")) or "", text=text, author=author)
        if len(fields) > 4 or not fields.keys() <= {"id", "text", "author", "date"}:
            self._add_details(post, fields)
        return Draft(post, line, _with_time(get("date"), get("time")), _name(get("subreddit")))

    def owner(self, row: Sequence[Any]) -> Owner:
        """Whose post a row would have been."""
        source, post_id, author = (
            _name(row[self.places[role]]) if role in self.places else None
            for role in ("source", "id", "author")
        )
        return Owner(source if self._native else _platform(source, post_id or ""), post_id, author)

    def _add_details(self, post: Post, fields: Mapping[str, Any]) -> None:
        get = fields.get
        source = _name(get("source"))
        post.source = source if self._native else _platform(source, post.id)
        post.lang, post.drug, post.condition = map(_name, (get("lang"), get("drug"), get("condition")))
        post.url, post.thread = _name(get("url")), _name(get("thread"))
        post.repost = str(get("repost")).lower() in ("true", "yes", "1")
        post.withheld = get("withheld") is True
        if revised := get("revised"):
            post.revised_at = platform_time(revised)


def _name(value: object) -> str | None:
    if isinstance(value, str):
        return value or None
    if isinstance(value, dict):  # a user, as an object
        return _name(value.get("id") or value.get("username") or value.get("name"))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if type(value) is int else None


def _platform(source: str | None, post_id: str) -> str | None:
    """A source makes the id a post's identity, which is safe only for a platform's own, exact ids."""
    if (post_id.isdecimal() and len(post_id) <= _LONGEST_ROW_NUMBER) or ROUNDED_ID.fullmatch(post_id):
        return None
    return PLATFORMS.get((source or "").lower())


def _with_time(date: object, time: object) -> object:
    """Join a column of days to a column of times."""
    if date != date:  # NaN, as pandas writes a missing value
        return None
    if not (date and time and _CLOCK.match(str(time))):
        return date
    day = _MIDNIGHT.sub("", str(date))
    if ":" not in day and (moment := platform_time(day)):  # a number, which may hold the time already
        day = _MIDNIGHT.sub("", moment.isoformat())
    return date if ":" in day else f"{day} {time}"
