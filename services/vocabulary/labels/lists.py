"""Ready-made lists of what labels say: SIDER's files, or a team's CSV."""

import gzip
import io
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from ....config import UserError
from ....config.files import decode_text, read_csv
from ....models.labels.records import Effect
from ....models.normaliser import Concepts
from .products import Products, tidy
from .reading import Given
from .records import ProductLabel

SIDER = "SIDER 4.1"
SIDER_DATE = date(2015, 10, 21)

_NAMES, _EFFECTS = "drug_names.tsv", "meddra_all_se.tsv.gz"
_MOST_BYTES = 256 * 2**20
_DRUG_COLUMNS = ("drug", "drug_name", "medicine", "product", "substance", "generic_name", "brand")
_BRAND_COLUMNS = ("brand", "brand_name", "product")
_CONCEPT_COLUMNS = ("concept_id", "concept", "side_effect", "reaction", "adverse_reaction", "event", "pt")


class ListReader:
    """Each method raises UserError for a file that it cannot use at all."""

    def __init__(self, products: Products, concepts: Concepts, given: Given) -> None:
        self._products, self._concepts, self._given = products, concepts, given

    def sider(self, folder: Path) -> list[ProductLabel]:
        """SIDER merges all the labels of a substance, so each holds for every brand."""
        names = {row[0]: row[1] for row in _tab_rows(folder, _NAMES) if len(row) > 1}
        drugs = {key: self._products.generic(name) or tidy(name).lower() for key, name in names.items()}
        listed = defaultdict(set)
        for row in _tab_rows(folder, _EFFECTS):
            # A label's own term may be a preferred term too, beside the one that it is filed under.
            if len(row) > 5 and row[0] in drugs and row[4] in self._concepts.names:
                listed[drugs[row[0]]].add(row[4])
        if not listed:
            raise UserError(f"{folder / _EFFECTS} lists no side effect of a drug in {_NAMES}")
        return [ProductLabel(drug=drug, effects=self._effects(found)) for drug, found in listed.items()]

    def table(self, path: Path, skip: Callable[[str, int, str], None]) -> list[ProductLabel]:
        """A CSV with a column of drugs or brands, and one of concept names or ids."""
        listed, skipped = defaultdict(set), []
        for line, row in read_csv(path, _is_header, "drug, and concept or concept_id"):
            written = [row[name] for name in _CONCEPT_COLUMNS if row.get(name)]
            concept = next(filter(None, map(self._find, written)), None)
            drug = _first(row, _DRUG_COLUMNS)
            if drug and concept:
                listed[drug, _first(row, _BRAND_COLUMNS), row.get("region", "")].add(concept)
            elif not drug or not written:
                skipped.append((line, f"the {'concept' if drug else 'drug'} is missing"))
            else:
                likeliest = self._concepts.search(written[-1][:200], 1)
                hint = "".join(f"; did you mean {self._concepts.names[near]!r}?" for near in likeliest)
                skipped.append((line, f"{written[-1][:80]!r} is not a known concept{hint}"))
        if not listed:
            why = "".join(f"; in line {line}, {reason}" for line, reason in skipped[:1])
            raise UserError(f"{path} has no usable row{why}")
        for line, reason in skipped:
            skip(str(path), line, reason)
        return [self._label(*names, found) for names, found in listed.items()]

    def _label(self, drug: str, brand: str, region: str, concepts: set[str]) -> ProductLabel:
        given = self._given
        drug = given.drug or drug
        product = self._products.identify(given.product or brand or drug, drug)
        return ProductLabel(
            product=product.name if product.brand else "",
            drug=self._products.generic(drug) or product.drug,
            brand=product.brand,
            region=tidy(given.region or region).upper(),
            effects=self._effects(concepts),
        )

    def _find(self, written: str) -> str | None:
        return self._concepts.added.get(written) or self._concepts.find(written)

    def _effects(self, concepts: set[str]) -> list[Effect]:
        answered = sorted(set(map(self._concepts.answered, concepts)))
        return [Effect(concept, self._concepts.names[concept]) for concept in answered]


def is_sider(path: Path) -> bool:
    return any((path / name).is_file() for name in (_NAMES, _EFFECTS, _EFFECTS.removesuffix(".gz")))


def download_sider(url: str, folder: Path) -> None:
    """Fetch the two files that `ListReader.sider` reads. Raises UserError if that fails."""
    import httpx

    for name in (_NAMES, _EFFECTS):
        address = f"{url.rstrip('/')}/{name}"
        remedy = f"download {_NAMES} and {_EFFECTS} yourself, and give their folder"
        try:
            with (
                httpx.stream("GET", address, follow_redirects=True, timeout=60) as response,
                (folder / name).open("wb") as file,
            ):
                if not response.is_success:
                    raise UserError(f"{address} answered {response.status_code}; {remedy}")
                for block in response.iter_bytes():
                    if file.tell() + file.write(block) > _MOST_BYTES:
                        raise UserError(f"{address} is over the limit of 256 MiB")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UserError(f"cannot download {address} ({type(error).__name__}); {remedy}") from None


def _tab_rows(folder: Path, name: str) -> Iterator[list[str]]:
    """Browsers unpack some downloads, with or without renaming them, so the content decides."""
    plain = name.removesuffix(".gz")
    path = next((path for path in (folder / f"{plain}.gz", folder / plain) if path.is_file()), None)
    if path is None:
        raise UserError(f"{folder} has no {name}; it needs SIDER's {_NAMES} and {_EFFECTS}")
    try:
        raw = path.read_bytes()
        if raw.startswith(b"\x1f\x8b"):
            raw = gzip.open(io.BytesIO(raw)).read(_MOST_BYTES + 1)  # noqa: SIM115
    except (OSError, EOFError, zlib.error):
        raise UserError(f"{path} is unreadable, cut short or damaged; download it again") from None
    if len(raw) > _MOST_BYTES:
        raise UserError(f"{path} is over the limit of 256 MiB")
    return (line.split("\t") for line in decode_text(raw).replace("\0", "").splitlines())


def _first(row: dict[str, str], columns: tuple[str, ...]) -> str:
    return next((row[name] for name in columns if row.get(name)), "")


def _is_header(names: set[str]) -> bool:
    return not (names.isdisjoint(_DRUG_COLUMNS) or names.isdisjoint(_CONCEPT_COLUMNS))
