"""JSON records from text, one at a time. A broken one costs only itself."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from ...config.limits import MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_RECORD_VALUES
from .chunks import CHUNK_BYTES, TOO_LARGE, PastLimit, split_lines, utf8_size

WRAPPERS = (
    "data",
    "statuses",
    "posts",
    "tweets",
    "feed",
    "items",
    "results",
    "records",
    "comments",
    "reviews",
    "messages",
)
"""The keys under which an object holds its list of posts."""
_TELEGRAM_CHAT = r'(?:"(?:name|type|id)"\s*:\s*(?:"(?:[^"\\]|\\.)*+"|\w+)\s*,\s*){1,3}(?="messages")'
WRAPPER = re.compile(rf'\{{\s*(?:{_TELEGRAM_CHAT})?"({"|".join(WRAPPERS)})"\s*:\s*\[(?=\s*\{{)')

ASIDES = ("```", "//", "#")
"""How a comment or a Markdown fence between records begins."""

_TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
_TOO_WIDE = f"the record has over {MAX_RECORD_VALUES:,} values"
_CUT_SHORT = "the JSON is cut short here"
_NOT_JSON = "the record is not valid JSON"

_decode_quickly = msgspec.json.Decoder().decode
_decode_prefix = json.JSONDecoder().raw_decode
_FILLER = re.compile(r"(?:[\s,;\ufeff\x1a\x1e]++|```\w*+|(?://|#).*\n)*+")
_IN_STRING = re.compile(r'\\.?|"|\n\s*\{?', re.DOTALL)
_STRUCTURE = re.compile(r'"|[\[{]+|[\]}]+|,\s*\{?')
_LOOKAHEAD = 1024


class Broken(NamedTuple):
    reason: str
    raw: str = ""


def parse(text: str) -> Any:
    """Return one JSON value, or Broken."""
    if len(text) > MAX_RECORD_VALUES and _count_values(text) > MAX_RECORD_VALUES:
        return Broken(_TOO_WIDE)
    try:
        try:
            value = _decode_quickly(text)
        except ValueError:
            # The slower parser accepts NaN, and the lone surrogates and control characters that intake mends.
            value = json.loads(text, strict=False)
    except RecursionError:
        return Broken(_TOO_DEEP, text)
    except ValueError:
        return Broken(_NOT_JSON, text)
    return _within_depth(value, text)


def _count_values(text: str) -> int:
    """Roughly, and never too few."""
    return sum(map(text.count, ",[{"))


def _within_depth(value: Any, text: str) -> Any:
    if text.count("{") + text.count("[") <= MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return value
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        children = (parent.values() if type(parent) is dict else parent for parent in level)
        level = [child for group in children for child in group if type(child) in (dict, list)]
        if not level:
            return value
    return Broken(_TOO_DEEP, text)


def line_values(chunks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Read JSON Lines, as (line number, value or Broken)."""
    for number, line in enumerate(split_lines(chunks), 1):
        if line is None:
            yield number, Broken(TOO_LARGE)
        elif (line := line.strip(" \t,\ufeff\x1a\x1e")) and not line.startswith(ASIDES):
            value = parse(line)
            if type(value) is Broken and value.reason == _NOT_JSON and line.startswith(('{"', "[{")):
                yield from ((number, part) for part in _salvage(line) or [value])
            else:
                yield number, value


def _salvage(line: str) -> list[Any]:
    """A line may be records run together, or a page of them that is cut short. Read up to the fault."""
    parts = []
    for _, part in document_values(line[at : at + CHUNK_BYTES] for at in range(0, len(line), CHUNK_BYTES)):
        parts.append(part)
        if not isinstance(part, dict):
            break
    return parts if parts and isinstance(parts[0], dict) else []


def document_values(chunks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Read arrays and objects in any layout. An array yields its items, and is never held whole."""
    scanner = _Scanner(chunks)
    while first := scanner.next_character():
        if first == "[":
            scanner.advance(1)
            yield from scanner.items()
        elif wrapper := scanner.match(WRAPPER):
            for line, item in scanner.items():
                yield line, item if type(item) is Broken else {wrapper[1]: [item]}
            scanner.take(depth=1)  # the wrapper's other keys are context
        else:
            yield scanner.line, scanner.value()


class _Scanner:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self.line = 1

    def advance(self, count: int) -> str:
        passed = self._text[self._at : self._at + count]
        self._at += len(passed)
        self.line += passed.count("\n")
        return passed

    def next_character(self) -> str:
        """Pass over blanks and separators, and return what follows: nothing at the end."""
        while True:
            self.match(_FILLER)
            if self._at < len(self._text):
                return self._text[self._at]
            if not self._refill():
                return ""

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        while pattern is WRAPPER and len(self._text) - self._at < _LOOKAHEAD and self._refill():
            pass
        if found := pattern.match(self._text, self._at):
            self.advance(found.end() - self._at)
        return found

    def items(self) -> Iterator[tuple[int, Any]]:
        """The rest of an open array."""
        value = None
        while first := self.next_character():
            if first == "]":
                self.advance(1)
                return
            line, value = self.line, self.value()
            yield line, value
        if not (type(value) is Broken and value.reason == _CUT_SHORT):
            yield self.line, Broken(_CUT_SHORT)

    def value(self) -> Any:
        try:
            value, end = _decode_prefix(self._text, self._at)
        except (ValueError, RecursionError):
            pass  # broken, or only running on into the next chunk
        else:
            if end < len(self._text):
                return _within_depth(value, self.advance(end - self._at))
        text, whole = self.take(depth=0)
        if text is None:
            return Broken(TOO_LARGE)
        value = parse(text)
        is_cut = not whole and type(value) is Broken and value.reason == _NOT_JSON
        return Broken(_CUT_SHORT, text) if is_cut else value

    def take(self, depth: int) -> tuple[str | None, bool]:
        """Pass over one value by its brackets alone. Returns its text, unless too large, and if it ended."""
        pieces: list[str] = []
        size, values, at, quoted, ended = 0, 0, self._at, False, False
        # Directly inside an object, no object can follow a comma. It must be the next record.
        in_object = self._text.startswith("{", self._at)
        while not ended:
            at, depth, quoted, ended = self._scan(at, depth, quoted, in_object)
            if ended and not size and at == self._at and (strays := _STRUCTURE.match(self._text, at)):
                at = strays.end()  # stray brackets are a broken record of their own
            carried = max(0, at - len(self._text))
            piece = self.advance(at - self._at)
            size += utf8_size(piece)
            if (values := values + _count_values(piece)) > MAX_RECORD_VALUES:  # even its end is slow to find
                raise PastLimit(f"has a record of over {MAX_RECORD_VALUES:,} values; save it as JSON Lines")
            if size <= MAX_RECORD_BYTES:
                pieces.append(piece)
            if not ended and not self._refill():
                break
            at = self._at + carried
        return "".join(pieces) if size <= MAX_RECORD_BYTES else None, ended

    def _scan(self, at: int, depth: int, quoted: bool, in_object: bool) -> tuple[int, int, bool, bool]:
        """Follow the brackets to the end of the value or of the text. Returns the state, and which end."""
        while found := (_IN_STRING if quoted else _STRUCTURE).search(self._text, at):
            token, at = found[0], found.end()
            if token == '"':
                quoted = not quoted
            elif token == "\\":  # what it escapes is in the next chunk
                return at + 1, depth, quoted, False
            elif token[0] in ",\n":
                quoted, opens = False, token.endswith("{")
                if depth == 0 or (depth == 1 and opens and in_object):
                    return found.start(), depth, quoted, True
                depth += opens
            elif token[0] in "[{":
                depth += len(token)
            elif token[0] in "]}":
                if len(token) >= depth:
                    return found.start() + depth, 0, quoted, True
                depth -= len(token)
        return max(at, len(self._text)), depth, quoted, False

    def _refill(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is not None:
            self._text, self._at = self._text[self._at :] + chunk, 0
        return chunk is not None
