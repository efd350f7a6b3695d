"""Printing: results on stdout, progress and warnings on stderr, and users' text only ever as text."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNFOLDED_WIDTH = 200


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    """Replace control characters, with which a post could drive the terminal."""
    return _CONTROLS.sub(" ", str(text))


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(record: object) -> None:
    """Print one line of JSON, always as UTF-8."""
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")


def print_table(title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows for people. Columns of numbers are aligned right, and None is blank."""
    from rich import box
    from rich.table import Table

    rows = list(rows)
    table = Table(
        title=title and printable(title), title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True
    )
    for index, column in enumerate(columns):
        numeric = any(isinstance(row[index], int | float) for row in rows)
        table.add_column(column, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    output = console()
    if not output.is_terminal:  # in a file or a pipe, a name that is folded cannot be searched for
        output.width = _UNFOLDED_WIDTH
    output.print(table)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.2f}" if isinstance(value, float) else printable(value)
