"""From paths to events: folders, stdin and layers of packing, and what happens when one file is no good."""

import codecs
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ...config import UserError
from ...config.limits import MAX_BAD_RECORDS_IN_A_ROW, MAX_EMPTY_LINES
from ...models import Post
from ..events import BadRecord, Event, ExportedPost
from ..screening import refusal
from .bundles import Member, Unsupported, cut_zip_members, folder_files, tar_members, zip_members
from .chunks import Damaged, PastLimit, decode, peek, read_chunks
from .compression import decompressed
from .drafts import Draft, finish
from .formats import EXPECTED, text_events
from .options import ArchiveOptions, NotAnArchive, Reading
from .workbooks import is_workbook, workbook_posts

STDIN = Path("-")
MAX_LAYERS = 4

_CUT_SHORT = "the archive is cut short or damaged"
_HELD_BAD_RECORDS = 100
_HELD_EMPTY_CHUNKS = 256
_CONTENT = re.compile(r"""[^\s,;|"\0\ufeff]""")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file; save it as xlsx or CSV",
    b"PAR1\x15": "it is a Parquet file; save it as JSON Lines or CSV",
    b"7z\xbc\xaf": "it is a 7-Zip archive; unpack it first",
    b"Rar!\x1a": "it is a RAR archive; unpack it first",
    b"%PDF-": f"it is a PDF; {EXPECTED}",
    b"SQLite format 3": f"it is a database; {EXPECTED}",
}


def read_archives(paths: Sequence[Path], options: ArchiveOptions | None = None) -> Iterator[Event]:
    """Yield the posts, deletions and bad records of files and folders, in order; `-` is stdin.

    A missing path raises UserError at once. A file that is unusable raises it after the others are read.

    >>> _ = Path("posts.csv").write_text("id;Review\\n7;Zoloft made me dizzy")
    >>> [(post.id, post.text) for post in read_archives([Path("posts.csv")])]
    [('7', 'Zoloft made me dizzy')]
    """
    options = options or ArchiveOptions()
    _check_encoding(options.encoding)
    try:
        files = {path: folder_files(path) if path.is_dir() else [path] for path in paths}
        sizes = {
            file: 0 if file == STDIN else file.stat().st_size for group in files.values() for file in group
        }
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None
    archives = _Archives(options, sizes)
    return archives.events([(path, files[path]) for path in paths])


def _check_encoding(encoding: str | None) -> None:
    try:
        b"text".decode(codecs.lookup(encoding or "utf-8").name, errors="replace")
    except (LookupError, ValueError):
        raise UserError(
            f"--encoding {encoding!r} is not an encoding; try utf-8, cp1252 or shift_jis"
        ) from None


def _with_few_empty_lines(chunks: Iterator[str]) -> Iterator[str]:
    """Chunks of nothing are held back, so that too many are refused before any time goes into them."""
    held: list[str] = []
    lines = 0
    for chunk in chunks:
        held.append(chunk)
        if "\n" in chunk and not _CONTENT.search(chunk):
            if (lines := lines + chunk.count("\n")) > MAX_EMPTY_LINES:
                raise PastLimit(f"has over {MAX_EMPTY_LINES:,} empty lines; remove them")
            if len(held) < _HELD_EMPTY_CHUNKS:
                continue
        yield from held
        held.clear()
    yield from held


class _Archives:
    def __init__(self, options: ArchiveOptions, sizes: dict[Path, int]) -> None:
        self._options = options
        self._sizes = sizes
        self._done_bytes = 0
        self._all_bytes = sum(sizes.values())
        self._open: IO[bytes] | None = None
        self._errors: list[UserError] = []

    def events(self, given: Iterable[tuple[Path, list[Path]]]) -> Iterator[Event]:
        for path, files in given:
            if files == [path]:
                events = self._file(path, named=True)
            else:
                events = self._bundle(Reading(str(path), self._options), (self._file(file) for file in files))
            try:
                yield from events
            except UserError as error:
                self._errors.append(error)
        for later in self._errors[1:]:
            self._options.warn(str(later))
        if self._errors:
            raise self._errors[0]

    def _file(self, path: Path, *, named: bool = False) -> Iterator[Event]:
        reading = Reading("stdin" if path == STDIN else str(path), self._options, named=named)
        try:
            with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
                self._open = file if path != STDIN and file.seekable() else None
                yield from self._unpack(read_chunks(file), reading, 0, self._open)
                self._done_bytes += self._sizes[path]
        except OSError as error:
            raise UserError(f"cannot read {reading.origin}: {error.strerror}") from None

    def _unpack(
        self, chunks: Iterator[bytes], reading: Reading, layers: int, file: IO[bytes] | None = None
    ) -> Iterator[Event]:
        """`file` is given when the chunks are all of a file in which one can seek."""
        if layers > MAX_LAYERS:
            raise reading.unreadable(f"it is packed more than {MAX_LAYERS} times over")
        head, chunks = peek(chunks, 8, b"")
        if (content := decompressed(head, chunks)) is not None:
            return self._unpack(content, reading, layers + 1)
        if head.startswith((b"PK\3\4", b"PK\5\6")):
            return self._zip(chunks, reading, layers, file)
        if head[257:262] == b"ustar" and b"\0" in head[:257]:
            return self._members(tar_members(chunks), reading, layers)
        for magic, why in _OTHER_FORMATS.items():
            if head.startswith(magic):
                raise reading.unreadable(why)
        return self._posts(self._text(chunks, reading), reading)

    def _text(self, chunks: Iterator[bytes], reading: Reading) -> Iterator[Event | Draft]:
        text = decode(self._reported(chunks), self._options.encoding)
        yield from text_events(_with_few_empty_lines(text), reading)

    def _reported(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            if self._options.progress and self._open:
                self._options.progress(self._done_bytes + self._open.tell(), self._all_bytes)
            yield chunk

    def _zip(
        self, chunks: Iterator[bytes], reading: Reading, layers: int, file: IO[bytes] | None
    ) -> Iterator[Event]:
        with ExitStack() as stack:
            if file is None:  # a zip's index is at its end
                file = stack.enter_context(TemporaryFile())
                with suppress(Damaged):  # the missing index will show it
                    file.writelines(chunks)
            try:
                archive = stack.enter_context(zipfile.ZipFile(file))
            except (zipfile.BadZipFile, NotImplementedError, ValueError):
                if reading.suffixes & {".xlsx", ".xlsm"}:
                    raise reading.unreadable("the workbook is cut short or damaged; save it again") from None
                yield from self._members(cut_zip_members(file), reading, layers)
                return
            if is_workbook(archive):
                yield from self._posts(workbook_posts(file, archive, reading), reading)
            elif {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
                raise reading.unreadable(
                    "it is an office document, but not an xlsx workbook; save it as xlsx or CSV"
                )
            else:
                yield from self._members(zip_members(archive), reading, layers)

    def _members(self, members: Iterator[Member], reading: Reading, layers: int) -> Iterator[Event]:
        def member(name: str, chunks: Iterator[bytes]) -> Iterator[Event]:
            inner = Reading(f"{reading.origin}/{name}", self._options, named=False)
            try:
                yield from self._unpack(chunks, inner, layers + 1)
            except Unsupported:
                raise inner.unreadable(
                    "it is encrypted, or compressed in a rare way; unpack it first"
                ) from None

        return self._bundle(reading, (member(name, chunks) for name, chunks in members))

    def _bundle(self, reading: Reading, files: Iterator[Iterator[Event]]) -> Iterator[Event]:
        """Files that hold no posts are passed over with a warning, unless all are such."""
        passed_over: list[NotAnArchive] = []
        last: Event | None = None
        failed = False
        try:
            for events in files:
                try:
                    for last in events:
                        yield last
                except NotAnArchive as error:
                    passed_over.append(error)
                except UserError as error:
                    self._errors.append(error)
                    failed = True
        except Damaged:
            if last is None:
                raise reading.unreadable(_CUT_SHORT) from None
            if not (isinstance(last, BadRecord) and last.reason.startswith(_CUT_SHORT)):
                yield reading.bad(None, f"{_CUT_SHORT}; what came before was read")
        if last is None and not failed:
            if len(passed_over) == 1:
                raise passed_over[0]
            raise reading.unreadable(f"none of its {len(passed_over)} files holds one; {EXPECTED}")
        for notice in passed_over:
            self._options.warn(f"passed over: {notice}")

    def _posts(self, items: Iterator[Event | Draft], reading: Reading) -> Iterator[Event]:
        """A file's first bad records wait, so that a file of nothing else is one plain error."""
        held: list[Event] = []
        first: BadRecord | None = None
        readable = False
        for event in self._finished(items, reading):
            if not readable and isinstance(event, BadRecord) and not event.post:
                first = first or event
                held.append(event)
                if len(held) < _HELD_BAD_RECORDS:
                    continue
            else:
                readable = True
                if not held:
                    yield event
                    continue
                held.append(event)
            yield from held
            held.clear()
        if not readable:
            where = f"line {first.line}: " if first and first.line else ""
            raise reading.unreadable(f"{where}{first.reason}; {EXPECTED}" if first else EXPECTED)

    def _finished(self, items: Iterator[Event | Draft], reading: Reading) -> Iterator[Event]:
        drug, trusted = self._options.drug, self._options.trust_drug_field
        listed, bad_run = "", 0
        try:
            for event in finish(items, reading):
                if (bad_run := bad_run + 1 if type(event) is BadRecord else 0) > MAX_BAD_RECORDS_IN_A_ROW:
                    raise PastLimit(
                        f"has over {MAX_BAD_RECORDS_IN_A_ROW:,} bad records in a row; remove them"
                    )
                if type(event) is ExportedPost and event.key:  # it has a row for each reaction
                    if event.key == listed:
                        continue
                    listed = event.key
                if isinstance(event, Post):
                    if drug and (event.drug or drug).lower() == drug.lower():
                        event.drug, event.drug_confirmed = drug, True
                    elif trusted and event.drug:
                        event.drug_confirmed = True
                    if reason := refusal(event):
                        event = BadRecord(origin=reading.origin, line=reading.line, reason=reason, post=event)
                yield event
        except PastLimit as error:
            raise UserError(f"{reading.origin} {error}") from None
        except Damaged:
            yield reading.bad(
                reading.line + 1 if reading.line else None, f"{_CUT_SHORT}; what came before was read"
            )
