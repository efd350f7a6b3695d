"""The database: its tables and migrations, the sink, and erasure. SQLite and PostgreSQL behave alike."""

from .database import Store, open_store
from .sink import StoreSink

__all__ = ["Store", "StoreSink", "open_store"]
