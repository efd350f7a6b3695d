"""What the counts already hold of some posts' authors, so that a person is not counted twice."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from sqlalchemy import Connection, case, exists, select

from ..figures.counts import is_copy
from ..store.counted import TOLD, Counted, Told, decode
from ..store.engines import among
from ..store.tables import changed_posts, post_drugs, posts

Said = tuple[str, str, str, date | None, Told]
"""An author, a dataset, a source, a day and one thing told."""


class Authors:
    """Those of the `changed` posts, which have been taken off the queue under these `keys`."""

    def __init__(self, connection: Connection, changed: Sequence[Counted], keys: Collection[str]) -> None:
        self._connection = connection
        self._days = sorted({post.day for post in changed})
        authors = Counter(post.author for post in changed if post.author)
        queued = changed_posts.c
        theirs = select(posts.c.key, posts.c.author).where(
            among(connection, posts.c.author, authors), ~exists().where(queued.key == posts.c.key)
        )
        self._settled = {key: author for key, author in connection.execute(theirs).all() if key not in keys}
        # A post that still waits is in the counts as it was, and may have been erased since.
        waiting = select(queued.before).where(queued.in_counts, among(connection, queued.author, authors))
        self._waiting = list(filter(None, map(decode, connection.scalars(waiting))))
        authors.update([*self._settled.values(), *(post.author for post in self._waiting if post.author)])
        self.repeaters = {author for author, count in authors.items() if count > 1}
        """The others have only their one changed post."""

    def told(self) -> Iterator[Said]:
        """By their other posts, without copies' reports. A day far from the changed ones may be None."""
        for table, told in TOLD.items():
            row = table.c
            near = case((row.day.between(self._days[0], self._days[-1]), row.day))
            query = told.add_columns(row.author, row.dataset, row.source, near).distinct()
            query = query.where(among(self._connection, row.post_key, self._settled))
            query = query if table is post_drugs else query.where(~is_copy(row.post_key))
            for *fields, author, dataset, source, day in self._connection.execute(query).all():
                yield author, dataset, source, day, Told(*fields)
        for post in self._waiting:
            for one in post.told:
                if post.author and not (one.concept_id and post.original and not post.echo):
                    yield post.author, post.dataset, post.source, post.day, one
