"""Which lowest-level term each concept is coded as: the one with its name, or the one that the team chose."""

from msgspec import Struct
from sqlalchemy import Connection, delete, select

from ....config import UserError
from ....models.normaliser import Concepts
from ....streams.screening import repair_text
from ...figures import counts
from ...store.engines import chunks, insert_rows, upsert
from ...store.tables import findings, meddra_llts, meddra_mappings
from .terms import Llt, find_llt, meddra_version, name_key, read_llts, search_llts


class Unmapped(Struct):
    concept_id: str
    concept: str
    posts: int


def read_mappings(connection: Connection) -> dict[str, str]:
    """Each concept's code, if the release has that term."""
    mapped = meddra_mappings.c
    query = select(mapped.concept_id, mapped.llt_code).join(
        meddra_llts, meddra_llts.c.code == mapped.llt_code
    )
    return dict(connection.execute(query).all())


def map_concepts(connection: Connection, concepts: Concepts) -> None:
    """A demoted preferred term is still a lowest-level term, so its name leads to the new one."""
    stored = connection.execute(select(meddra_mappings)).all()
    still_there = read_llts(connection, (row.llt_code for row in stored))
    # A term keeps its code when it is respelled or translated.
    kept = {row.concept_id: (row.llt_code, row.by_team) for row in stored if row.llt_code in still_there}
    by_name: dict[str, str] = {}
    llt = meddra_llts.c
    for keys in chunks(map(name_key, concepts.names.values())):
        named = select(llt.key, llt.code).where(llt.key.in_(keys))
        by_name.update(connection.execute(named.order_by(llt.current, llt.code.desc())).all())
    for concept, name in concepts.names.items():
        if (code := by_name.get(name_key(name))) and not (concept in kept and kept[concept][1]):
            kept[concept] = code, False
    connection.execute(delete(meddra_mappings))
    rows = [{"concept_id": key, "llt_code": code, "by_team": own} for key, (code, own) in kept.items()]
    insert_rows(connection, meddra_mappings, rows)


def read_unmapped(connection: Connection, concepts: Concepts) -> list[Unmapped]:
    """The most often reported first."""
    ids = concepts.names.keys() - read_mappings(connection).keys()
    found = findings.c
    reported = (
        select(found.concept_id, counts.posts(findings)).where(found.counted).group_by(found.concept_id)
    )
    posts = {
        concept: number
        for chunk in chunks(ids)
        for concept, number in connection.execute(reported.where(found.concept_id.in_(chunk)))
    }
    unmapped = [Unmapped(concept, concepts.names[concept], posts.get(concept, 0)) for concept in ids]
    return sorted(unmapped, key=lambda row: (-row.posts, row.concept))


def choose_term(connection: Connection, concept_id: str, name_or_code: str) -> Llt:
    """Code a concept as this term, in later releases too. Raises UserError unless it is a current one."""
    name_or_code = repair_text(name_or_code)
    version, llt = require_release(connection), find_llt(connection, name_or_code)
    if llt is None:
        hint = "".join(f"; did you mean {near.name!r}?" for near in search_llts(connection, name_or_code, 1))
        raise UserError(f"MedDRA {version} has no term {name_or_code!r}{hint}")
    llt.require_current()
    row = {"concept_id": concept_id, "llt_code": llt.code, "by_team": True}
    upsert(connection, meddra_mappings, [row], ["llt_code", "by_team"])
    return llt


def withdraw_choice(connection: Connection, concepts: Concepts, concept_id: str) -> None:
    require_release(connection)
    connection.execute(delete(meddra_mappings).filter_by(concept_id=concept_id, by_team=True))
    map_concepts(connection, concepts)


def require_release(connection: Connection) -> str:
    if version := meddra_version(connection):
        return version
    raise UserError("no MedDRA release is imported; run `sidestream vocab import PATH` on yours")
