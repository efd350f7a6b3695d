"""Names spelt to slip past a platform's moderation: Oz3mpic, x@nax, oz*mpic, or with a Cyrillic letter."""

import re
from collections.abc import Callable, Container
from itertools import islice, product

from .spelling import LONGEST, SHORTEST
from .text import FILLER

_FOREIGN = dict(zip("аеорсухіѕАВЕКМНОРСТХІοαΟΖΑΕ€", "aeopcyxisabekmhopctxioaozaee", strict=True))
_INVISIBLE = dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", FILLER)
_SYMBOLS = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "@": "a", "$": "s", "!": "i"}
_READINGS = _FOREIGN | _INVISIBLE | _SYMBOLS | {"*": "aeiouy"}
_MOST_READINGS = 36

_SYMBOL_IN_WORD = re.compile(
    r"[013457@$!*](?:(?<=[a-z].)[a-z]|(?<=[^@])[a-z]{4}|(?<=[a-z]{4}[034])(?![0-9]))"
)
_ODD_LETTER = re.compile(f"[{''.join(_FOREIGN | _INVISIBLE)}]")
_MARKS = re.escape("".join(_READINGS))
_WORD = re.compile(f"[a-zA-Z{_MARKS}]{{{SHORTEST},}}")


def may_hold_disguise(text: str, prose: str) -> bool:
    """A quick test, which few posts pass. `prose` is the folded text without its links."""
    return bool(_SYMBOL_IN_WORD.search(prose) or (not text.isascii() and _ODD_LETTER.search(text)))


def unmask(text: str, folded: str, names: Container[str], is_name: Callable[[str], bool]) -> str:
    """`folded` with each disguised name in plain letters, at the same offsets. `is_name` may allow a slip."""
    pieces, done = [], 0
    for found in _WORD.finditer(text):
        if found[0].isascii() and found[0].isalpha():
            continue
        word = found[0].lstrip("*!" + "".join(_INVISIBLE))
        start = found.end() - len(word)
        word = word.rstrip("*!" + "".join(_INVISIBLE))
        if len(word) <= LONGEST and (plain := _plainly(word, names, is_name)):
            pieces += [folded[done:start], plain]
            done = start + len(plain)
    return "".join([*pieces, folded[done:]])


def _plainly(word: str, names: Container[str], is_name: Callable[[str], bool]) -> str | None:
    letters = "".join(letter for letter in word if letter not in _READINGS).lower()
    if word.startswith("@") or word[-2:].isdigit() or len(letters) * 2 < len(word):
        return None  # a handle, or a number
    if word.lower().strip("0123456789@$") == letters and letters in names:
        return None  # a name with a dose, as in "zoloft50"
    choices = product(*(_READINGS.get(letter) or letter.lower() for letter in word))
    readings = {plain.replace(FILLER, ""): plain for plain in map("".join, islice(choices, _MOST_READINGS))}
    # Guessing is slow, so only the first reading may be misspelt as well.
    likely = [*filter(names.__contains__, readings), *islice(readings, 1)]
    return next((readings[reading] for reading in likely if is_name(reading)), None)
