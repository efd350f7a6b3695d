"""Reading label side effects from SIDER's files or a team's CSV, in the names that findings use."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path

from ....config import UserError
from ....config.files import decode_text, read_csv
from ....models.drugs import DrugFinder
from ....models.normaliser import Concepts

SIDER = "SIDER 4.1"
SIDER_DATE = date(2015, 10, 21)

_NAMES, _EFFECTS = "drug_names.tsv", "meddra_all_se.tsv.gz"
_MOST_BYTES = 256 * 2**20
_DRUG_COLUMNS = ("drug", "drug_name", "medicine", "product", "substance", "generic_name")
_CONCEPT_COLUMNS = ("concept_id", "concept", "side_effect", "reaction", "adverse_reaction", "event", "pt")


@dataclass
class LabelData:
    pairs: set[tuple[str, str]] = field(default_factory=set)
    unknown_drugs: set[str] = field(default_factory=set)
    """Names that the dictionary lacks. They are kept as written, in lower case."""
    skipped: list[tuple[str, int, str]] = field(default_factory=list)
    """The file and line of each unusable row, and why."""


class LabelReader:
    """Each method raises UserError for a file that it cannot use at all."""

    def __init__(self, finder: DrugFinder, concepts: Concepts) -> None:
        self._concepts = concepts
        # SIDER cuts "valproic acid" and its like to one word.
        self._resolve = cache(lambda name: finder.resolve(name) or finder.resolve(f"{name} acid"))

    def sider(self, folder: Path) -> LabelData:
        names = {row[0]: row[1] for row in _tab_rows(folder, _NAMES) if len(row) > 1}
        data = LabelData()
        for row in _tab_rows(folder, _EFFECTS):
            # A label's own term may be a preferred term too, beside the one that it is filed under.
            if len(row) > 5 and row[0] in names and row[4] in self._concepts.names:
                self._add(data, names[row[0]], row[4])
        if not data.pairs:
            raise UserError(f"{folder / _EFFECTS} lists no side effect of a drug in {_NAMES}")
        return data

    def table(self, path: Path) -> LabelData:
        """A CSV with a column of drugs, and one of concept names or ids."""
        data = LabelData()
        for line, drug, written in _csv_rows(path):
            concept = next(filter(None, map(self._find, written)), None)
            if drug and concept:
                self._add(data, drug, concept)
            elif not drug or not written:
                data.skipped.append((str(path), line, f"the {'concept' if drug else 'drug'} is missing"))
            else:
                likeliest = self._concepts.search(written[-1][:200], 1)
                hint = "".join(f"; did you mean {self._concepts.names[near]!r}?" for near in likeliest)
                data.skipped.append((str(path), line, f"{written[-1][:80]!r} is not a known concept{hint}"))
        if not data.pairs:
            why = "".join(f"; in line {line}, {reason}" for _, line, reason in data.skipped[:1])
            raise UserError(f"{path} has no usable row{why}")
        return data

    def _find(self, written: str) -> str | None:
        return self._concepts.find(written) or self._concepts.added.get(written)

    def _add(self, data: LabelData, name: str, concept: str) -> None:
        if (drug := self._resolve(name)) is None:
            data.unknown_drugs.add(drug := " ".join(name.lower().split()))
        data.pairs.add((drug, self._concepts.twins.get(concept, concept)))


def download_sider(url: str, folder: Path) -> None:
    """Fetch the two files that `LabelReader.sider` reads. Raises UserError if that fails."""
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


def _csv_rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's line, drug, and whatever it gives for the concept. Title rows are skipped."""
    for line, row in read_csv(path, _is_header, "drug, and concept or concept_id"):
        drug = next((row[name] for name in _DRUG_COLUMNS if name in row), "")
        yield line, drug, [row[name] for name in _CONCEPT_COLUMNS if row.get(name)]


def _is_header(names: set[str]) -> bool:
    return not (names.isdisjoint(_DRUG_COLUMNS) or names.isdisjoint(_CONCEPT_COLUMNS))
