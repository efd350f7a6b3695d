"""Saving what a person asked for, without harm to what is there."""

from collections.abc import Iterable
from pathlib import Path

from ...config import UserError
from ...config.files import replacing
from ..store.database import Store, key_path


def write_file(store: Store, path: Path, pieces: Iterable[bytes]) -> None:
    """Replace the file whole or not at all. Raises UserError if it cannot, or if it is the store's own."""
    try:
        _refuse_own(store, path)
        if not path.resolve().parent.is_dir():
            raise UserError(f"cannot write {path}: its folder does not exist")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(pieces)


def _refuse_own(store: Store, path: Path) -> None:
    own = {key_path(store.settings): "the pseudonym key"}
    if store.file:
        own |= {Path(f"{store.file}{suffix}"): "the database itself" for suffix in ("", "-wal", "-shm")}
    for file, what in own.items():
        if path.resolve() == file.resolve() or (path.exists() and file.exists() and path.samefile(file)):
            raise UserError(f"{path} is {what}; give --output another file")
