"""The synthetic sample: nine weeks of invented posts. It is no evidence about any medicine."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from random import Random
from typing import Any

from ...config.files import read_toml
from ...models import Post
from .writer import TEXTS, Writer

DAYS = 63
SOURCE = "synthetic"

_SEED = 1
_POSTS_A_DAY = (38, 50)
_REPOST_SHARE = 0.03
_RETURNING_SHARE = 0.25


def first_day(now: datetime) -> date:
    return now.astimezone(UTC).date() - timedelta(days=DAYS - 1)


def sample_posts(now: datetime) -> list[Post]:
    """The sample, oldest first, ending at `now`. Only the times depend on `now`."""
    random = Random(_SEED)
    writer = Writer(random)
    stories = read_toml(TEXTS / "stories.toml")
    handles = (f"demo-{number:04}" for number in count(1))
    regulars: dict[str, list[str]] = {}
    today = datetime.combine(now.astimezone(UTC), time(), UTC)
    posts: list[Post] = []

    def author_for(medicine: str | None) -> str:
        if medicine in regulars and random.random() < _RETURNING_SHARE:
            return random.choice(regulars[medicine])
        handle = next(handles)
        if medicine:
            regulars.setdefault(medicine, []).append(handle)
        return handle

    for days_ago in reversed(range(DAYS)):
        medicines = [writer.pick_medicine() for _ in range(random.randint(*_POSTS_A_DAY))]
        drafts: list[tuple[str | None, str]] = [(name, writer.everyday(name)) for name in medicines]
        drafts += [(None, text) for text in _story_texts(stories, days_ago, writer)]
        random.shuffle(drafts)
        midnight = today - timedelta(days=days_ago)
        seconds = min(now - midnight, timedelta(days=1)).total_seconds()
        moments = sorted(random.random() for _ in drafts)
        for moment, (medicine, text) in zip(moments, drafts, strict=True):
            at = midnight + timedelta(seconds=int(moment * seconds))
            if medicine and posts and random.random() < _REPOST_SHARE:
                original = next(post for post in reversed(posts) if not post.repost)
                text = f"RT @{original.author}: {original.text}"
            posts.append(
                Post(
                    id=f"demo-post-{len(posts) + 1:04}",
                    text=text,
                    created_at=at,
                    author=author_for(medicine),
                    source=SOURCE,
                    lang="en",
                    repost=text.startswith("RT @"),
                )
            )
    return posts


def _story_texts(stories: dict[str, Any], days_ago: int, writer: Writer) -> Iterator[str]:
    spike, news, flood = stories["spike"], stories["news"], stories["flood"]
    days = [int(day) for day, people in spike["people_by_days_ago"].items() for _ in range(people)]
    for day, text in zip(days, spike["texts"].splitlines(), strict=True):
        if day == days_ago:
            yield text
    if days_ago == news["days_ago"]:
        for _ in range(news["posts"]):
            yield writer.fresh(news["texts"], news["medicine"], verdict=news["verdict"])
        for _ in range(news["everyday_posts"]):
            yield writer.everyday(news["medicine"])
    if days_ago == flood["days_ago"]:
        for _ in range(flood["posts"]):
            yield writer.fill(flood["texts"], flood["medicine"])
    yield from (single["text"] for single in stories["single"] if single["days_ago"] == days_ago)
