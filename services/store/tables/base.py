"""What every table shares."""

from datetime import UTC, datetime

from sqlalchemy import JSON, DateTime, Dialect, MetaData, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)

Json = JSON(none_as_null=True)

PERSONAL = {"personal": True}
"""The `info` of a column that holds a post's words, link or id. It must allow NULL."""
FINDING = {"finding": True}
"""The `info` of a copy of a finding, which survives retention but not its post's erasure."""
OUTLIVES_POST = {"outlives_post": True}
"""The `info` of a table whose rows stay when their post is erased, without their personal columns."""


class Time(TypeDecorator[datetime]):
    """A moment, always read back in UTC. SQLite would otherwise drop the zone without converting."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return self.process_bind_param(value, dialect)
