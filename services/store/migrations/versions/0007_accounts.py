"""Schema 0007: accounts."""

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    pass
