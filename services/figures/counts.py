"""What "people", "posts" and "serious" mean, as SQL aggregates over `findings` or `post_flags`.

The query chooses the rows, and must ask for `counted` ones.
"""

from sqlalchemy import ColumnElement, FromClause, Integer, case, cast, exists, func

from ..store.tables import copies


def author(table: FromClause) -> ColumnElement[str]:
    """A post without an author is a separate person's."""
    return func.coalesce(table.c.author, table.c.post_key)


def is_copy(post_key: ColumnElement[str]) -> ColumnElement[bool]:
    """Whether a post repeats another's text. That is known once `signals.job.count_changes` has run."""
    return exists().where(copies.c.post_key == post_key, ~copies.c.echo).correlate_except(copies)


def people(table: FromClause) -> ColumnElement[int]:
    """Those who reported it: each once, however often they posted, and nobody for a copy."""
    return func.count(case((~is_copy(table.c.post_key), author(table))).distinct())


def total_people(totals: FromClause, dataset: str | None) -> ColumnElement[int]:
    """`people`, from the stored rows of `pair_totals` or `drug_totals`. No `dataset` means all of them."""
    own = totals.c.people - totals.c.shared if dataset is None else totals.c.people
    return cast(func.coalesce(func.sum(own), 0), Integer)


def authors(table: FromClause) -> ColumnElement[int]:
    """Those who posted about a drug, over `post_drugs`. Copiers count, as they are part of its attention."""
    return func.count(author(table).distinct())


def posts(table: FromClause) -> ColumnElement[int]:
    return func.count(table.c.post_key.distinct())


def serious(table: FromClause) -> ColumnElement[int]:
    """The posts in which it is serious, after the reviewers' decisions."""
    return func.count(case((table.c.serious, table.c.post_key)).distinct())
