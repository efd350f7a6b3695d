"""Keyed digests: who wrote a post and which post it is, in a form that only the key's holder can check."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from ..config import UserError
from ..models import Post
from .links import LINK

KEY_BYTES = 32
PLATFORMS = frozenset({"bluesky", "mastodon", "reddit", "x"})
"""The sources that never give two posts one id."""

_LINK_OR_HANDLE = re.compile(rf"{LINK}|@[\w.-]+")
_WORD = re.compile(r"[^\W_]+")


class Keys:
    """Digests under one secret. Each is 32 hexadecimal digits, but a wording's is 16.

    >>> Keys(b"secret").author("bluesky", "ada") == Keys(b"secret").author("mastodon", "ada")
    False
    """

    def __init__(self, secret: bytes) -> None:
        self._keyed = blake2b(key=secret, digest_size=16)
        self.fingerprint = self.digest("fingerprint")

    def digest(self, *parts: str) -> str:
        digest = self._keyed.copy()
        digest.update("\0".join(parts).encode(errors="surrogatepass"))
        return digest.hexdigest()

    def platform_post(self, source: str, post_id: str) -> str:
        return self.digest("post", source, post_id)

    def post(self, post: Post) -> str:
        """The key of a post whose author is not yet a pseudonym."""
        if post.source:
            return self.platform_post(post.source, post.id)
        created_at = post.created_at.isoformat() if post.created_at else ""
        return self.digest("unsourced post", post.id, post.author or "", created_at, post.text)

    def author(self, source: str | None, name: str) -> str:
        return self.digest("author", source or "", name)

    def thread(self, source: str | None, name: str) -> str:
        return self.digest("thread", source or "", name)

    def wording(self, text: str) -> str:
        """The same for copies of a text that differ in case, punctuation, emoji, links or handles."""
        words = _WORD.findall(_LINK_OR_HANDLE.sub(" ", text.casefold()))
        return self.digest("wording", *words)[:16]  # it is in every row of the post, so it is short


def load_keys(path: Path) -> Keys:
    """Read the key file, creating it if there is none. Processes that start together get the same key."""
    try:
        if not path.exists():
            _create(path)
        secret = bytes.fromhex(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"cannot use the key file {path}: {error.strerror}") from None
    except ValueError:
        secret = b""
    if len(secret) != KEY_BYTES:
        raise UserError(
            f"{path} is not a key of {2 * KEY_BYTES} hexadecimal digits; restore it from a backup"
        )
    return Keys(secret)


def _create(path: Path) -> None:
    # A link appears whole or not at all, and never replaces a key that another process has just made.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_hex(KEY_BYTES) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
