"""Finding a release's `.asc` files, in a folder or a zip, and splitting them into records."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ....config import UserError
from ....config.files import guess_encoding

MOST_BYTES = 64 * 2**20  # the largest file of a real release is a tenth of this

_TELLING = {"llt.asc", "pt.asc", "mdhier.asc", "meddra_release.asc"}
_DEEPEST = 3
_LINE_END = re.compile(r"\r\n|\r|\n")  # `splitlines` would also break at characters that names may hold

_Place = Path | zipfile.Path


class Files:
    """The files of one release, by their names in lower case."""

    def __init__(self, folder: _Place) -> None:
        self.where = str(folder).rstrip("/")
        self._files = {file.name.lower(): file for file in folder.iterdir()}

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def records(self, name: str, fields: int) -> Iterator[tuple[str, list[str]]]:
        """Each record's place and fields. Raises UserError for one that has fewer than `fields`."""
        for number, line in enumerate(_LINE_END.split(self._text(name)), 1):
            if line.strip(" \t\x1a"):
                place, record = f"{name}, line {number}", [field.strip() for field in line.split("$")]
                if len(record) <= fields or "\0" in line:  # every field ends in $
                    raise self.broken(f"{place} is cut short, or is not in MedDRA's layout")
                yield place, record

    def broken(self, why: str) -> UserError:
        return UserError(f"{self.where} is not a whole MedDRA release: {why}; nothing was changed")

    def _text(self, name: str) -> str:
        if name not in self:
            raise self.broken(f"it has no {name}")
        try:
            with self._files[name].open("rb") as file:
                raw = file.read(MOST_BYTES + 1)
        except RuntimeError:  # as a subscriber's download is
            raise UserError(
                f"{self.where} is encrypted or oddly packed; unzip it, and give the folder"
            ) from None
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise self.broken(f"{name} cannot be read ({error})") from None
        if len(raw) > MOST_BYTES:
            raise self.broken(f"{name} is over the limit of {MOST_BYTES // 2**20} MiB")
        # A release is Unicode or Western, and a few accents are too little to tell code pages apart.
        guess = guess_encoding(raw)
        return raw.decode(guess if guess.lower().startswith("utf") else "cp1252", errors="replace")


def is_release(path: Path) -> bool:
    """Whether the path looks meant as a release, whole or not."""
    with _folders(path) as folders:
        return bool(folders)


@contextmanager
def open_release(path: Path) -> Iterator[Files]:
    """`path` is the folder of `.asc` files, one of them, a folder above it, or a zip."""
    with _folders(path) as folders:
        if len(folders) != 1:
            found = ", ".join(sorted(map(str, folders))) or "none"
            raise UserError(f"{path} must hold one MedDRA release, and has {found}; give a MedAscii folder")
        yield Files(folders[0])


@contextmanager
def _folders(path: Path) -> Iterator[list[_Place]]:
    with ExitStack() as stack:
        try:
            if path.is_file() and zipfile.is_zipfile(path):
                archive = stack.enter_context(zipfile.ZipFile(path))
                names = (name.rpartition("/") for name in archive.namelist())
                inside = {folder + slash for folder, slash, name in names if name.lower() in _TELLING}
                found: list[_Place] = [zipfile.Path(archive, folder) for folder in inside]
            elif path.is_file() and path.suffix.lower() == ".asc":
                found = list(_holding(path.parent, 0))
            else:
                found = list(_holding(path, _DEEPEST)) if path.is_dir() else []
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
            raise UserError(f"cannot read {path}: {error}") from None
        yield found


def _holding(folder: Path, depth: int) -> Iterator[Path]:
    inside = list(folder.iterdir())
    if any(file.name.lower() in _TELLING for file in inside):
        yield folder
    elif depth:
        for below in filter(Path.is_dir, inside):
            yield from _holding(below, depth - 1)
