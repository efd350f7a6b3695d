"""Importing labels, from whichever kind of source."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ....config import UserError
from ....config.watchlist import load_watchlist
from ....models.drugs import DrugFinder
from ....models.labels.finder import EffectFinder
from ....models.labels.relations import relations
from ....models.normaliser import Concepts
from ...store import open_store
from .documents.opening import is_document
from .lists import SIDER, SIDER_DATE, ListReader, download_sider, is_sider
from .products import Products
from .reading import Given, read_product_labels
from .records import ProductLabel
from .sources import replace_relations, replace_source

if TYPE_CHECKING:
    from ....config import Settings

Skip = Callable[[str, int | None, str], None]
"""Told the file, the line and the reason for each row or label that is left out."""


class Importer:
    """Each method raises UserError for a source that it cannot use, and then changes nothing."""

    def __init__(self, settings: "Settings", given: Given) -> None:
        self._settings, self._given = settings, given
        self._concepts = Concepts.load(settings)
        self._products = Products(DrugFinder(load_watchlist(settings.watchlist), settings.models))
        self.unknown_drugs: set[str] = set()
        """Imported names that the dictionary lacks. They are kept as written, in lower case."""

    @cached_property
    def _finder(self) -> EffectFinder:
        return EffectFinder(self._concepts, self._settings.models)

    def read(self, path: Path) -> Iterator[ProductLabel]:
        """The labels in a document, an archive or a folder, one at a time."""
        return read_product_labels(path, self._given, self._products, self._finder)

    def load(self, path: Path | None, source: str | None, skip: Skip) -> dict[str, Any]:
        """Import `path`, or download SIDER. Returns the source's row."""
        lists = ListReader(self._products, self._concepts, self._given)
        if path is None:
            with tempfile.TemporaryDirectory() as folder:
                download_sider(self._settings.sider_url, Path(folder))
                return self.load(Path(folder), source, skip)
        if is_sider(path):
            return self._store(source or SIDER, SIDER_DATE, iter(lists.sider(path)))
        name, today = source or path.resolve().name, datetime.now(UTC).date()
        if not (path.is_dir() or is_document(path)):
            return self._store(name, today, iter(lists.table(path, skip)))
        with _spooled(self._usable(path, skip)) as labels:
            return self._store(name, today, labels)

    def _usable(self, path: Path, skip: Skip) -> Iterator[ProductLabel]:
        """With no effects, a label would make every reaction read as unlabelled."""
        usable, left_out = 0, ""
        for number, label in enumerate(self.read(path), 1):
            if label.drug and label.effects:
                usable += 1
                yield label
                continue
            why = "lists no side effect" if label.drug else "names no drug; give --drug or --product"
            left_out = f"{label.product or f'label {number}'} {why}"
            skip(str(path), None, left_out)
        if not usable:
            raise UserError(f"{path} has no usable label: {left_out}")

    def _store(self, source: str, dated: date, labels: Iterator[ProductLabel]) -> dict[str, Any]:
        with open_store(self._settings) as store, store.write() as connection:
            replace_relations(connection, relations(self._concepts))
            return replace_source(connection, source, self._given.dated or dated, map(self._noted, labels))

    def _noted(self, label: ProductLabel) -> ProductLabel:
        if not self._products.identify(label.drug).known:
            self.unknown_drugs.add(label.drug)
        return label


@contextmanager
def _spooled(labels: Iterator[ProductLabel]) -> Iterator[Iterator[ProductLabel]]:
    """Read them all to disk first, so that the database is not locked while documents are read."""
    with tempfile.TemporaryFile() as spool:
        spool.writelines(msgspec.json.encode(label) + b"\n" for label in labels)
        spool.seek(0)
        yield map(msgspec.json.Decoder(ProductLabel).decode, spool)
