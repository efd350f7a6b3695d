"""Standardised MedDRA Queries, as groups of concepts."""

import re
from typing import NamedTuple

from sqlalchemy import Connection, select

from ...store.tables import decisions, meddra_llts, meddra_mappings, meddra_smq_terms, meddra_smqs
from .terms import MEDDRA_PREFIX, name_key

_SCOPE = re.compile(r"[ ,:(]+(narrow|broad)\)?$")
_MARK = re.compile(r" \(?smq\)?$")


class Smq(NamedTuple):
    code: str
    name: str
    narrow: bool = False
    """Only its specific terms count. The broad search has those and the rest."""

    @property
    def title(self) -> str:
        return f"{self.name}, narrow" if self.narrow else self.name


def list_smqs(connection: Connection) -> list[Smq]:
    query = select(meddra_smqs.c.code, meddra_smqs.c.name).order_by(meddra_smqs.c.name)
    return [Smq(*row) for row in connection.execute(query)]


def find_smq(connection: Connection, name_or_code: str) -> Smq | None:
    """The name may leave out "(SMQ)", and may end in ", narrow"."""
    typed = name_key(name_or_code)
    wanted = _MARK.sub("", _SCOPE.sub("", typed))
    for smq in list_smqs(connection):
        if wanted in (smq.code, _MARK.sub("", name_key(smq.name))):
            return smq._replace(narrow=typed.rstrip(")").endswith("narrow"))
    return None


def smq_concepts(connection: Connection, smq: Smq) -> set[str]:
    """The id of each concept that is coded under one of its terms, or that a reviewer could make of one."""
    term, llt, decided = meddra_smq_terms.c, meddra_llts.c, decisions.c.concept_id
    pts = select(term.pt_code).where(term.smq_code == smq.code, *([term.narrow] if smq.narrow else []))
    mapped = connection.execute(
        select(meddra_mappings.c.concept_id, llt.pt_code)
        .join(meddra_llts, llt.code == meddra_mappings.c.llt_code)
        .where(llt.pt_code.in_(pts))
    ).all()
    unmapped = set(connection.scalars(pts)) - {pt_code for _, pt_code in mapped}
    # A term that a reviewer chose may since have been demoted, or been given a concept.
    ids = connection.scalars(select(decided).where(decided.startswith(MEDDRA_PREFIX)).distinct())
    chosen = llt.code.in_([concept.removeprefix(MEDDRA_PREFIX) for concept in ids])
    unmapped.update(connection.scalars(select(llt.code).where(chosen, llt.pt_code.in_(pts))))
    return {concept for concept, _ in mapped} | {MEDDRA_PREFIX + code for code in unmapped}
