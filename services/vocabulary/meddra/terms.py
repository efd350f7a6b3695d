"""Looking up the imported release's terms. With no release, nothing is found."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from ....config import UserError
from ...store.engines import chunks
from ...store.tables import meddra_llts, meddra_mappings, meddra_pts, meddra_releases, meddra_socs

MEDDRA_PREFIX = "meddra:"
"""With a preferred term's code, the concept id of a term that no concept maps to."""


class Llt(NamedTuple):
    """A lowest-level term, with its preferred term and that term's primary organ class."""

    code: str
    name: str
    current: bool
    pt_code: str
    pt: str
    organ_class: str

    def require_current(self) -> None:
        if not self.current:
            raise UserError(f"{self.name!r} is no longer a current MedDRA term; choose {self.pt!r}")


_LLTS = (
    select(*meddra_llts.c["code", "name", "current", "pt_code"], meddra_pts.c.name, meddra_socs.c.name)
    .join_from(meddra_llts, meddra_pts, meddra_pts.c.code == meddra_llts.c.pt_code)
    .join(meddra_socs, meddra_socs.c.code == meddra_pts.c.soc_code)
)


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def meddra_version(connection: Connection) -> str | None:
    """The imported release's version, such as "28.1"."""
    version: str | None = connection.scalar(select(meddra_releases.c.version))
    return version


def read_llts(connection: Connection, codes: Iterable[str]) -> dict[str, Llt]:
    found = (_read(connection, meddra_llts.c.code.in_(chunk)) for chunk in chunks(set(codes)))
    return {llt.code: llt for llts in found for llt in llts}


def find_llt(connection: Connection, name_or_code: str) -> Llt | None:
    """Where two terms have the name, a current one goes first."""
    key = name_key(name_or_code)
    matches = (meddra_llts.c.key == key) | (meddra_llts.c.code == key.removeprefix(MEDDRA_PREFIX))
    return min(_read(connection, matches), key=lambda llt: (not llt.current, llt.code), default=None)


def search_llts(connection: Connection, words: str, limit: int = 10) -> list[Llt]:
    """The current terms whose names hold these words: preferred terms first, and then the shortest."""
    llt = meddra_llts.c
    holding = [llt.key.contains(word, autoescape=True) for word in name_key(words)[:200].split()]
    order = llt.code != llt.pt_code, func.length(llt.key), llt.key
    query = _LLTS.where(llt.current, *holding).order_by(*order).limit(limit)
    return [Llt._make(row) for row in connection.execute(query)] if holding else []


def mapped_concept(connection: Connection, llt: Llt) -> str | None:
    """A concept that is coded under this term's preferred term: the nearest, if there are several."""
    mapped = meddra_mappings.c
    query = (
        select(mapped.concept_id)
        .join(meddra_llts, meddra_llts.c.code == mapped.llt_code)
        .where(meddra_llts.c.pt_code == llt.pt_code)
        .order_by(mapped.llt_code != llt.code, mapped.llt_code != llt.pt_code, mapped.concept_id)
    )
    concept_id: str | None = connection.scalar(query)
    return concept_id


def _read(connection: Connection, condition: ColumnElement[bool]) -> list[Llt]:
    return [Llt._make(row) for row in connection.execute(_LLTS.where(condition))]
