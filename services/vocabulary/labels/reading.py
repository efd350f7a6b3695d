"""From a label document to its product and effects."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ....models.labels.finder import EffectFinder
from ....streams.screening import repair_text
from .documents.opening import read_documents
from .products import Products, tidy
from .records import ProductLabel


class Given(NamedTuple):
    """What the user says of the labels, which overrules what they say themselves."""

    product: str | None = None
    drug: str | None = None
    region: str | None = None
    dated: date | None = None


def read_product_labels(
    path: Path, given: Given, products: Products, finder: EffectFinder
) -> Iterator[ProductLabel]:
    """One label at a time. `drug` is empty where nothing names it. Raises UserError for a bad file."""
    for text in read_documents(path):
        product = products.identify(given.product or text.product, given.drug or text.substance)
        passages = (one._replace(text=repair_text(one.text)) for one in text.passages)
        yield ProductLabel(
            product=product.name,
            drug=products.identify(given.drug).drug if given.drug else product.drug,
            brand=product.brand,
            region=tidy(given.region or text.region).upper(),
            route=tidy(text.route).lower(),
            dated=given.dated or text.dated,
            document=True,
            effects=finder.find(passages),
        )
