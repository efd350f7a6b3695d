"""The part of `sidestream vocab` that reads and imports product labels."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._archives import BadRecordLog
from .app import Json, Models
from .output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ...config import Settings
    from ..vocabulary.labels.records import ProductLabel

Product = Annotated[str | None, typer.Option(metavar="NAME", help="The brand that the labels are for.")]
Drug = Annotated[str | None, typer.Option(metavar="NAME", help="The generic name that the labels are for.")]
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
    from ..vocabulary.labels.importing import Importer
    from ..vocabulary.labels.lists import SIDER
    from ..vocabulary.labels.reading import Given

    importer, left_out = Importer(settings, Given(product, drug, region, dated)), BadRecordLog()
    if path is None:
        warn(f"Downloading {SIDER} (Kuhn et al. 2016; CC BY-NC-SA 4.0, so not for commercial use).")
    row = importer.load(path, source, left_out.add)
    left_out.close(" left out, so those reactions will not read as labelled")
    if unknown := sorted(importer.unknown_drugs):
        warn(f"Not in the drug dictionary, and kept as written ({len(unknown):,}): {', '.join(unknown[:5])}")
    shown = {name: row[name] for name in ("name", "dated", "drugs", "pairs")}
    if json:
        print_json(shown | {"skipped": left_out.count})
    else:
        print_table("Imported", ["source", "dated", "drugs", "pairs"], [list(shown.values())])


def read(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="PDF, Word, text, SPL or openFDA files, zips, or folders."),
    ],
    product: Product = None,
    drug: Drug = None,
    region: Region = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Show what an import would take from label documents. It stores nothing."""
    from ...config import load_settings
    from ..vocabulary.labels.importing import Importer
    from ..vocabulary.labels.reading import Given

    importer, failed = Importer(load_settings(models=models), Given(product, drug, region)), False
    for path in files:
        try:
            for label in importer.read(path):
                (_print_record if json else _print_effects)(label)
        except UserError as error:  # the other files are still read
            warn(f"sidestream: {error}")
            failed = True
    if failed:
        raise typer.Exit(2)


def _print_record(label: "ProductLabel") -> None:
    names = {"product": label.product or None, "drug": label.drug or None, "region": label.region}
    print_json({**names, "date": label.dated, "effects": label.effects})


def _print_effects(label: "ProductLabel") -> None:
    title = f"{label.product} ({label.drug or 'no drug named'}), {label.region}, {label.dated or 'undated'}"
    print(printable(f"{title.strip()}: {len(label.effects):,} effect{'s' * (len(label.effects) != 1)}"))
    if label.effects:
        print_table(None, ["concept", "quote"], [(one.concept, one.quote) for one in label.effects])
