"""What `replay` and `annotate` share: their options, and a progress bar."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...config import UserError
from .output import console, warn

if TYPE_CHECKING:
    from ...config import Settings
    from ...streams.archives import ArchiveOptions

Drug = Annotated[
    str | None, typer.Option("--drug", metavar="NAME", help="The medicine that the posts are about.")
]
Workers = Annotated[
    int | None, typer.Option("--workers", metavar="N", help="Model processes. By default one a core.")
]

_WARNINGS_SHOWN = 10


def _column(holds: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {holds}, by name or number.")


def _archive_options(
    drug: Drug = None,
    subreddit_drug: Annotated[
        list[str] | None,
        typer.Option(metavar="SUBREDDIT=DRUG", help="The medicine that a subreddit is about; repeatable."),
    ] = None,
    trust_drug_field: Annotated[
        bool, typer.Option("--trust-drug-field", help="Each post is about the drug in its own `drug` field.")
    ] = False,
    text_column: Annotated[str | None, _column("texts")] = None,
    title_column: Annotated[str | None, _column("titles")] = None,
    id_column: Annotated[str | None, _column("ids")] = None,
    date_column: Annotated[str | None, _column("dates")] = None,
    author_column: Annotated[str | None, _column("authors")] = None,
    drug_column: Annotated[str | None, _column("the drug that each post is about")] = None,
    condition_column: Annotated[str | None, _column("the illness being treated")] = None,
    day_first: Annotated[bool, typer.Option("--day-first", help="03/04/2026 is 3 April.")] = False,
    month_first: Annotated[bool, typer.Option("--month-first", help="03/04/2026 is March 4.")] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1250. Detected by default.")
    ] = None,
) -> "ArchiveOptions":
    from ...config import load_settings
    from ...streams.archives import ArchiveOptions

    if day_first and month_first:
        raise UserError("--day-first and --month-first contradict each other; give one")
    columns = {
        "text": text_column,
        "title": title_column,
        "id": id_column,
        "date": date_column,
        "author": author_column,
        "drug": drug_column,
        "condition": condition_column,
    }
    settings = load_settings()
    subreddit_drugs = dict(map(_subreddit_drug, subreddit_drug or []))
    if named := {*filter(None, [drug]), *subreddit_drugs.values()}:
        _warn_of_unknown(named, settings)
    return ArchiveOptions(
        drug=drug,
        subreddit_drugs=settings.subreddit_drugs | subreddit_drugs,
        trust_drug_field=trust_drug_field or drug_column is not None,
        columns={role: name for role, name in columns.items() if name},
        date_order="day-first" if day_first else "month-first" if month_first else None,
        encoding=encoding,
        warn=warn,
    )


def _warn_of_unknown(names: set[str], settings: "Settings") -> None:
    """An unknown name may be a new medicine, but a misspelt one would split a drug's counts in two."""
    from ...streams.drug_filter import DrugFilter

    finder = DrugFilter(settings.watchlist).finder
    for name in sorted(names):
        if not finder.resolve(name):
            hint = "".join(f"; did you mean {near!r}?" for near in finder.suggest(name)[:1])
            warn(f"{name!r} is not a known drug, so it is taken as it is written{hint}")


def _subreddit_drug(argument: str) -> tuple[str, str]:
    subreddit, _, drug = map(str.strip, argument.partition("="))
    if not (subreddit and drug):
        raise UserError(f"--subreddit-drug {argument!r} is not SUBREDDIT=DRUG, such as Ozempic=semaglutide")
    return subreddit, drug


def reads_archives(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every flag about archives, and pass them to it as its keyword `options`."""
    flags = inspect.signature(_archive_options).parameters
    own = [
        parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"
    ]

    @wraps(command)
    def with_options(**given: Any) -> None:
        options = _archive_options(**{name: given.pop(name) for name in flags})
        command(**given, options=options)

    # Typer builds a command from its signature and its annotations.
    parameters = [own[0], *flags.values(), *own[1:]]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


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
