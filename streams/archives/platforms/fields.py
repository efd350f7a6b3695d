"""Reading fields of records that strangers wrote, where any may be missing or of the wrong type."""

import json
import re
from typing import Any

Record = dict[str, Any]

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))


def dig(value: Any, *path: str | int) -> Any:
    """What lies at the end of a path of keys and indexes, or None."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def string(value: Any, *path: str | int) -> str | None:
    """A string that is not empty, or a whole number as its exact digits."""
    found = dig(value, *path)
    return str(found) or None if type(found) in (str, int) else None


def required(value: Any, *path: str) -> str:
    found = dig(value, *path)
    if type(found) not in (str, int):
        raise ValueError(f'the field "{".".join(path)}" is missing or is not text')
    return str(found)


def unescape(text: str) -> str:
    """Undo the only three escapes that X and Reddit apply, so that "R&not" stays as it was typed."""
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text) if "&" in text else text


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
