"""The part of `sidestream vocab` that reads and imports product labels."""

import tempfile
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ._archives import BadRecordLog
from .output import print_json, print_table, warn

if TYPE_CHECKING:
    from ...config import Settings

Product = Annotated[str | None, typer.Option(metavar="NAME", help="The brand, if a label does not say.")]
Drug = Annotated[str | None, typer.Option(metavar="NAME", help="The generic name, if a label does not say.")]
Region = Annotated[str | None, typer.Option(metavar="NAME", help="Where the labels hold, such as EU or UK.")]


def import_labels(
    settings: "Settings",
    path: Path | None,
    *,
    source: str | None = None,
    dated: date | None = None,
    product: str | None = None,
    drug: str | None = None,
    region: str | None = None,
    json: bool = False,
) -> None:
    from ...config.watchlist import load_watchlist
    from ...models.drugs import DrugFinder
    from ...models.normaliser import Concepts
    from ..store import open_store
    from ..vocabulary.labels.files import SIDER, SIDER_DATE, LabelReader, download_sider
    from ..vocabulary.labels.status import replace_labels

    reader = LabelReader(
        DrugFinder(load_watchlist(settings.watchlist), settings.models), Concepts.load(settings)
    )
    name, day = SIDER, SIDER_DATE
    if path is None:
        warn(f"Downloading {SIDER} (Kuhn et al. 2016; CC BY-NC-SA 4.0, so not for commercial use).")
        with tempfile.TemporaryDirectory() as folder:
            download_sider(settings.sider_url, Path(folder))
            data = reader.sider(Path(folder))
    elif path.is_dir():
        data = reader.sider(path)
    else:
        data, name, day = reader.table(path), path.name, datetime.now(UTC).date()
    name, day = source or name, dated or day
    with open_store(settings) as store, store.write() as connection:
        replace_labels(connection, name, day, data.pairs)

    bad_rows = BadRecordLog()
    for problem in data.skipped:
        bad_rows.add(*problem)
    bad_rows.close(" left out, so those reactions will read as unlabelled")
    if unknown := sorted(data.unknown_drugs):
        warn(f"Not in the drug dictionary, and kept as written ({len(unknown):,}): {', '.join(unknown[:5])}")
    drugs, pairs = len({drug for drug, _ in data.pairs}), len(data.pairs)
    if json:
        print_json({"name": name, "dated": day, "drugs": drugs, "pairs": pairs, "skipped": bad_rows.count})
    else:
        print_table("Imported", ["source", "dated", "drugs", "pairs"], [(name, day, drugs, pairs)])


def read(files: list[Path]) -> None:
    """Show what an import would take from label documents. It stores nothing."""
    raise NotImplementedError
