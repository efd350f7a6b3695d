"""The few posts that the demo prints, with whatever the models read in them."""

from msgspec import Struct
from sqlalchemy import Connection, select

from ...config.files import read_toml
from ...models import Reaction
from ..store.documents import load_documents
from ..store.tables import posts
from .writer import TEXTS


class Example(Struct):
    id: str
    text: str
    reactions: list[Reaction]


def read_examples(connection: Connection) -> list[Example]:
    """The stored posts that `stories.toml` marks as shown, oldest first."""
    shown = [single["text"] for single in read_toml(TEXTS / "stories.toml")["single"] if single.get("shown")]
    keys = connection.scalars(select(posts.c.key).where(posts.c.text.in_(shown))).all()
    documents = sorted(load_documents(connection, keys), key=lambda document: document.post.id)
    return [Example(document.post.id, document.post.text, document.reactions) for document in documents]
