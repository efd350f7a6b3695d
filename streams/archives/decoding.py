"""Bytes to text, in whichever encoding a file was saved. Every line ends in a bare line feed afterwards."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import cache

from .chunks import peek

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Excel writes on Windows, on a Mac and for MS-DOS. The first wins a tie.
_WESTERN = ("cp1252", "mac_roman", "cp850")
_STRAY = re.compile("[\udc80-\udcff]")
_STRAY_WORD = re.compile("[\udc80-\udcff]{4,}")
_SOUND = re.compile("[^\0-\x7f\udc80-\udcff]")
_UNLIKELY = re.compile(r"[^\0-\x7f\xa0À-ÏÑ-ÖØ-Üß-ïñ-öø-üœŒš‘’“”„–—…•€£¥©®™°±µ×·¼½¾²³«»¡¿§´]|[a-z][À-Ü]")


def decode(chunks: Iterator[bytes], encoding: str | None = None) -> Iterator[str]:
    """Never fails. Without `encoding`, bytes that are not UTF-8 are read in the likeliest legacy one."""
    head, chunks = peek(chunks, 8, b"")
    encoding = _marked(head) or encoding or _unmarked(head)
    mend = _Mender() if codecs.lookup(encoding).name == "utf-8" else None
    decoder = codecs.getincrementaldecoder("utf-8-sig" if mend else encoding)
    lines = io.IncrementalNewlineDecoder(decoder("surrogateescape" if mend else "replace"), translate=True)
    for chunk in chunks:
        text = lines.decode(chunk)
        yield mend(text) if mend else text
    text = lines.decode(b"", final=True)
    yield mend(text) if mend else text


def _marked(head: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)


def _unmarked(head: bytes) -> str:
    sample = head[:1024]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 4, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    text = head.decode(errors="surrogateescape")
    # Whole words of stray bytes mean another script. Only then is a statistical guess better than ours.
    if len(_STRAY_WORD.findall(text)) >= 5 and len(_STRAY.findall(text)) > 2 * len(_SOUND.findall(text)):
        import charset_normalizer

        if guess := charset_normalizer.from_bytes(head.rpartition(b"\n")[0] or head).best():
            return guess.encoding
    return "utf-8"


class _Mender:
    """Replaces each byte that was not UTF-8 with one character, however late in a file the first comes."""

    def __init__(self) -> None:
        self._encoding: str | None = None

    def __call__(self, text: str) -> str:
        if text.isascii() or not (strays := len(_STRAY.findall(text))):
            return text
        if self._encoding is None:
            mostly_utf8 = len(_SOUND.findall(text)) > strays
            sound = _SOUND.sub("?", text)
            doubts = {
                encoding: len(_UNLIKELY.findall(sound.translate(_characters(encoding))))
                for encoding in (_WESTERN[:1] if mostly_utf8 else _WESTERN)
            }
            if min(doubts.values()) >= strays:
                return _STRAY.sub("\ufffd", text)
            self._encoding = min(doubts, key=doubts.__getitem__)
        characters = _characters(self._encoding)
        return _STRAY.sub(lambda stray: characters[ord(stray[0])], text)


@cache
def _characters(encoding: str) -> dict[int, str]:
    # The last two bytes are far more often debris than letters.
    letters = bytes(range(0x80, 0xFE)).decode(encoding, errors="replace") + "\ufffd\ufffd"
    return dict(enumerate(letters, 0xDC80))
