"""Telling formats apart by their content, and unpacking them."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, cast

from .....config import UserError
from .....config.files import decode_text
from .....streams.archives.chunks import PastLimit, decode
from .headings import has_sections, read_sections
from .openfda import read_openfda
from .pdf import pdf_text
from .spl import read_spl
from .text import LabelText
from .word import BODY, word_text

_MIB = 2**20
_MOST_PACKED, _MOST_XML, _MOST_TEXT = 100 * _MIB, 32 * _MIB, 8 * _MIB
_DEEPEST = 2  # DailyMed's bulk files are zips of zips
_PDF, _ZIP, _GZIP = b"%PDF-", b"PK\x03\x04", b"\x1f\x8b"
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file; save it as .docx, PDF or CSV",
    b"{\\rtf": "it is RTF; save it as .docx or PDF",
    b"\x89PNG": "it is a picture, with no text; use the original PDF or Word file",
    b"\xff\xd8\xff": "it is a picture, with no text; use the original PDF or Word file",
}
_SUFFIXES = (".xml", ".json", ".jsonl", ".pdf", ".docx", ".txt", ".zip", ".gz")


def is_document(path: Path) -> bool:
    """False for what should be read as a list of drugs and concepts."""
    with _blaming(str(path)), path.open("rb") as file:
        head = file.read(_MIB)
    if head.startswith((_ZIP, _GZIP, *_UNREADABLE)) or _PDF in head[:1024]:
        return True
    if (suffix := path.suffix.lower()) in (".csv", ".tsv"):
        return False
    return (
        suffix in (".pdf", ".docx") or _first(head) in (b"<", b"{", b"[") or has_sections(decode_text(head))
    )


def read_documents(path: Path) -> Iterator[LabelText]:
    """The labels in a file or a folder, one at a time. Raises UserError at a file that it cannot use."""
    files = [path]
    if path.is_dir():
        files = sorted(
            one for one in path.rglob("*") if _wanted(str(one.relative_to(path))) and one.is_file()
        )
    found = False
    for one in files:
        with _blaming(str(one)), one.open("rb") as file:
            for label in _read(file, 0):
                found = True
                yield label
    if not found:
        raise UserError(f"{path} holds no label; give a PDF, Word, text, SPL or openFDA file")


def _read(file: IO[bytes], depth: int) -> Iterator[LabelText]:
    head = file.read(1024)
    if not head:
        raise UserError("it is empty")
    for magic, why in _UNREADABLE.items():
        if head.startswith(magic):
            raise UserError(why)
    blocks = chain([head + file.read(_MIB)], iter(lambda: file.read(_MIB), b""))
    if head.startswith((_ZIP, _GZIP)):
        if depth > _DEEPEST:
            raise UserError("it is packed too many times over; unpack it")
        # A zip is read from its end, which is slow inside another.
        packed = io.BytesIO(b"".join(_within(blocks, _MOST_PACKED))) if depth else file
        packed.seek(0)
        if head.startswith(_GZIP):
            yield from _read(cast(IO[bytes], gzip.GzipFile(fileobj=packed)), depth + 1)
        else:
            yield from _read_zip(zipfile.ZipFile(packed), depth + 1)
    elif _PDF in head:
        yield from read_sections(*pdf_text(b"".join(_within(blocks, _MOST_PACKED))))
    elif _first(head) in (b"{", b"["):
        yield from read_openfda(decode(blocks))
    elif _first(head) == b"<":
        yield read_spl(_text(blocks, _MOST_XML))
    else:
        yield from read_sections(_text(blocks, _MOST_TEXT))


def _read_zip(archive: zipfile.ZipFile, depth: int) -> Iterator[LabelText]:
    names = archive.namelist()
    if BODY in names:
        with archive.open(BODY) as body:
            yield from read_sections(word_text(_text(iter(lambda: body.read(_MIB), b""), _MOST_XML)))
    elif "xl/workbook.xml" in names:
        raise UserError("it is an Excel workbook; save it as CSV")
    else:
        wanted = list(filter(_wanted, names))
        # Beside a label's XML there may be pictures of the packaging, as PDF too.
        for name in [name for name in wanted if name.lower().endswith((".xml", ".json"))] or wanted:
            with _blaming(name), archive.open(name) as member:
                yield from _read(member, depth)


def _first(head: bytes) -> bytes:
    """The first character, after any byte-order mark and blanks, if it is ASCII."""
    return head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]


def _wanted(name: str) -> bool:
    hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in Path(name).parts)
    return name.lower().endswith(_SUFFIXES) and not hidden


def _text(blocks: Iterator[bytes], limit: int) -> str:
    return decode_text(b"".join(_within(blocks, limit)))


def _within(blocks: Iterator[bytes], limit: int) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        if (size := size + len(block)) > limit:
            raise UserError(f"it is over the limit of {limit // _MIB} MiB")
        yield block


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (UserError, PastLimit) as error:
        raise UserError(f"cannot read {name}: {str(error).removeprefix('cannot read ')}") from None
    except RecursionError:
        raise UserError(f"cannot read {name}: it is nested too deeply") from None
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise UserError(f"cannot read {name}: it is damaged or cut short; download it again") from None
    except RuntimeError:  # zipfile's, for a password or an unknown method
        raise UserError(f"cannot read {name}: it is locked or packed in an unusual way; unpack it") from None
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror or error}") from None
