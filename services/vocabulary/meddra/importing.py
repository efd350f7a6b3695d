"""Putting a release in the place of the stored one."""

from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct
from sqlalchemy import Connection, Table, delete, insert, select

from ....models.normaliser import Concepts
from ...store.engines import insert_rows
from ...store.tables import (
    meddra_llts,
    meddra_mappings,
    meddra_pts,
    meddra_releases,
    meddra_smq_terms,
    meddra_smqs,
    meddra_socs,
)
from .changes import Change, compare
from .mapping import Unmapped, map_concepts, read_mappings, read_unmapped
from .release import Lowest, Preferred, Release
from .terms import name_key

_TABLES = (meddra_releases, meddra_socs, meddra_pts, meddra_llts, meddra_smqs, meddra_smq_terms)


class Imported(Struct, kw_only=True):
    version: str
    language: str
    previous: str | None
    """The version that it replaced."""
    llts: int
    pts: int
    smqs: int
    mapped: int
    unmapped: list[Unmapped]
    changes: list[Change]


def import_release(connection: Connection, release: Release, concepts: Concepts) -> Imported:
    """Call it inside a writing transaction, so that readers see the old release or the new."""
    old, before = _stored_release(connection), read_mappings(connection)
    for table in _TABLES:
        connection.execute(delete(table))
    connection.execute(
        insert(meddra_releases).values(
            version=release.version, language=release.language, imported_at=datetime.now(UTC)
        )
    )
    _insert(connection, meddra_socs, [(*soc, place) for place, soc in enumerate(release.socs.items())])
    _insert(connection, meddra_pts, [(code, *pt) for code, pt in release.pts.items()])
    llts = [(code, t.name, name_key(t.name), t.pt_code, t.current) for code, t in release.llts.items()]
    _insert(connection, meddra_llts, llts)
    _insert(connection, meddra_smqs, release.smqs.items())
    _insert(connection, meddra_smq_terms, [(*key, narrow) for key, narrow in release.smq_terms.items()])
    map_concepts(connection, concepts)

    unmapped = read_unmapped(connection, concepts)
    return Imported(
        version=release.version,
        language=release.language,
        previous=old.version if old else None,
        llts=len(release.llts),
        pts=len(release.pts),
        smqs=len(release.smqs),
        mapped=len(concepts.names) - len(unmapped),
        unmapped=unmapped,
        changes=compare(old, release, before, read_mappings(connection), concepts.names) if old else [],
    )


def remove_release(connection: Connection) -> None:
    """The team's own choices stay, for the next import."""
    for table in _TABLES:
        connection.execute(delete(table))
    connection.execute(delete(meddra_mappings).where(~meddra_mappings.c.by_team))


def _stored_release(connection: Connection) -> Release | None:
    stated = connection.execute(select(*meddra_releases.c["version", "language"])).first()
    if stated is None:
        return None
    llts = connection.execute(select(*meddra_llts.c["code", "name", "pt_code", "current"]))
    return Release(
        stated.version,
        stated.language,
        socs={row.code: row.name for row in connection.execute(select(meddra_socs))},
        pts={code: Preferred(*pt) for code, *pt in connection.execute(select(meddra_pts))},
        llts={code: Lowest(*llt) for code, *llt in llts},
        smqs={row.code: row.name for row in connection.execute(select(meddra_smqs))},
        smq_terms={(smq, pt): narrow for smq, pt, narrow in connection.execute(select(meddra_smq_terms))},
    )


def _insert(connection: Connection, table: Table, rows: Iterable[tuple[object, ...]]) -> None:
    names = table.c.keys()
    insert_rows(connection, table, [dict(zip(names, row, strict=True)) for row in rows])
