"""A label on its way into the database."""

import hashlib
from datetime import date

from msgspec import Struct

from ....models.labels.records import Effect


class ProductLabel(Struct, kw_only=True):
    product: str = ""
    """The brand as it is written, or a generic product's name."""
    drug: str
    brand: str = ""
    """As findings have it. Empty means that the label holds for every brand."""
    region: str = ""
    route: str = ""
    dated: date | None = None
    document: bool = False
    """Read from a label's own words, not from the rows of a list."""
    effects: list[Effect] = []

    def id_in(self, source: str) -> str:
        """The same at each import, so that links and corrections outlast it."""
        version = str(self.dated or "") if self.document else ""
        parts = [source, self.drug, self.product.casefold(), self.region, self.route, version]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
