"""How a reaction is coded: its organ class always, and its MedDRA terms once a release is imported."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, select

from ..store.engines import chunks
from ..store.tables import meddra_mappings
from .meddra.terms import MEDDRA_PREFIX, Llt, meddra_version, read_llts
from .organ_classes import UNCLASSIFIED, bundled_classes


class Coding(NamedTuple):
    """All but the organ class is None with no release, and for a concept that maps to none of its terms."""

    organ_class: str = UNCLASSIFIED
    llt: str | None = None
    llt_code: str | None = None
    pt: str | None = None
    pt_code: str | None = None
    meddra_version: str | None = None


@dataclass(frozen=True)
class Codings:
    version: str | None = None
    _codes: Mapping[str, str] = field(default_factory=dict)
    _llts: Mapping[str, Llt] = field(default_factory=dict)

    def of(self, concept_id: str | None, llt_code: str | None = None) -> Coding:
        """`llt_code` is the term that a reviewer chose, which goes before the concept's own."""
        concept_id = concept_id or ""
        llt = self._llts.get(llt_code or "") or self._llts.get(self._codes.get(concept_id, ""))
        if llt is None:
            return Coding(bundled_classes().get(concept_id, UNCLASSIFIED))
        # Regulators refuse a term that is no longer current, so its preferred term stands in.
        name, code = (llt.name, llt.code) if llt.current else (llt.pt, llt.pt_code)
        return Coding(llt.organ_class, name, code, llt.pt, llt.pt_code, self.version)


def read_codings(
    connection: Connection, concept_ids: Iterable[str | None], llt_codes: Iterable[str | None] = ()
) -> Codings:
    """Read what `Codings.of` needs to code these concepts, and these terms that reviewers chose."""
    if (version := meddra_version(connection)) is None:
        return Codings()
    wanted = set(filter(None, concept_ids))
    codes = {key: key.removeprefix(MEDDRA_PREFIX) for key in wanted if key.startswith(MEDDRA_PREFIX)}
    mapped = meddra_mappings.c
    for chunk in chunks(wanted):
        query = select(mapped.concept_id, mapped.llt_code).where(mapped.concept_id.in_(chunk))
        codes.update(connection.execute(query).all())
    return Codings(version, codes, read_llts(connection, [*codes.values(), *filter(None, llt_codes)]))
