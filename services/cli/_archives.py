"""What `replay` and `annotate` share: their options, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from .output import console, warn

Drug = Annotated[
    str | None, typer.Option("--drug", metavar="NAME", help="The medicine that the posts are about.")
]
Workers = Annotated[
    int | None, typer.Option("--workers", metavar="N", help="Model processes. By default one a core.")
]

_WARNINGS_SHOWN = 10


@contextmanager
def progress_bar(title: str, *, shown: bool = True) -> Iterator[Callable[[int, int], None] | None]:
    """Give a function of the bytes read and the bytes in all, or None when nobody is watching."""
    if not (shown and sys.stderr.isatty()):
        yield None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


class BadRecordLog:
    """Says where the first few bad records are, and counts them all."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, origin: str, line: int | None, reason: str) -> None:
        self.count += 1
        if self.count <= _WARNINGS_SHOWN:
            warn(f"{origin}, line {line}: {reason}" if line else f"{origin}: {reason}")

    def close(self, remedy: str = "") -> None:
        if self.count:
            warn(f"{self.count:,} bad record{'s' * (self.count != 1)}{remedy}")
