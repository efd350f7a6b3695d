"""Schema 0002: the models' answer is kept apart from the decisions, and a whole post can be serious.

Schema 0001 had only `findings`, with the decisions already applied. Each post's answer is rebuilt from
those rows, and from what the audit trail says they were before anybody decided on them.
"""

import json
import zlib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_JSON = sa.JSON(none_as_null=True)
_TIME = sa.DateTime(timezone=True)
_SHARED = ("source", "dataset", "day", "author")
_LISTED = "status = 'reported' OR review NOT IN ('unreviewed', 'reopened')"
_OLD_INDEXES = (
    "concept_id_counted_created_at",
    "counted_review_serious_created_at_post_key",
    "counted_serious_created_at_post_key",
    "dataset_source_day",
    "drug_concept_id_counted_created_at",
    "drug_counted_serious_created_at_post_key",
)
_ADDED: dict[str, list[tuple[str, Any, str | None]]] = {  # a column that is never NULL has a first value
    "posts": [
        ("seriousness", _JSON, "'[]'"),
        ("possibly_serious", sa.Boolean, "false"),
        ("excluded", sa.Integer, "0"),
        ("answer", sa.LargeBinary, "''"),
        ("words", sa.LargeBinary, None),
        ("condition", sa.Text, None),
    ],
    "post_drugs": [
        ("role", sa.Text, None),
        ("suspect", sa.Boolean, "false"),
        ("counted", sa.Boolean, "true"),
    ],
    "findings": [("place", sa.BigInteger, "0")],
}
_DROPPED = {  # each is in the post's answer, or in its row of `posts`
    "posts": ["mentions"],
    "post_drugs": ["wording", "thread"],
    "findings": ["candidates", "hard_terms", "cue", "text", "wording", "thread", "created_at", "score"],
}

_Row = Any


def upgrade() -> None:
    _create_tables()
    for name in _OLD_INDEXES:
        op.drop_index(f"ix_findings_{name}", "findings")
    op.drop_index("ix_post_drugs_dataset_source_day", "post_drugs")
    for table, columns in _ADDED.items():
        for name, kind, first in columns:
            default = sa.text(first) if first else None
            op.add_column(table, sa.Column(name, kind, nullable=not first, server_default=default))
    op.execute("UPDATE posts SET wording = substr(wording, 1, 16)")
    op.execute("UPDATE post_drugs SET counted = false WHERE author IN (SELECT author FROM muted_authors)")
    _rebuild_answers(op.get_bind())
    op.execute(f"DELETE FROM findings WHERE NOT ({_LISTED})")
    for table, names in _DROPPED.items():
        for name in names:
            op.drop_column(table, name)
    _index("findings", "drug", "concept_id", "counted", "place")
    _index("findings", "concept_id", "counted", "place")
    _index("findings", "counted", "serious", "place")
    _index("findings", "drug", "counted", "serious", "place")
    few = sa.text("review <> 'unreviewed'")
    _index("findings", "review", "counted", "serious", "place", sqlite_where=few, postgresql_where=few)


def _create_tables() -> None:
    _table("concept_names", ["model_set", "concept_id"], _needed("concept"), sqlite_with_rowid=False)
    _table(
        "post_flags",
        ["post_key", "kind", "drug"],
        sa.Column("brand", sa.Text),
        _needed("serious", sa.Boolean),
        _needed("review"),
        _needed("counted", sa.Boolean),
        _needed("in_trends", sa.Boolean),
        sa.Column("created_at", _TIME),
        _needed("place", sa.BigInteger),
        _needed("source"),
        _needed("dataset"),
        sa.Column("day", sa.Date),
        sa.Column("author", sa.Text),
    )
    _index("post_flags", "kind", "place")
    _index("post_flags", "kind", "drug", "place")
    _table(
        "assessments",
        ["post_key"],
        sa.Column("seriousness", _JSON),
        sa.Column("reactions_serious", sa.Boolean),
        sa.Column("situations", _JSON),
        _needed("reviewer"),
        _needed("decided_at", _TIME),
        _needed("reopened", sa.Boolean),
    )
    op.add_column("decisions", sa.Column("llt_code", sa.Text))
    op.add_column("tombstones", sa.Column("owner", sa.Text))
    _table("namesakes", ["post_key"], _needed("first_key"))
    _index("namesakes", "first_key")
    times = _needed("changed_at", _TIME), _needed("stored_at", _TIME)
    _table("account_states", ["author"], _needed("hidden", sa.Boolean), *times)
    _table("undo_steps", ["post_key", "number"], _needed("reviewer"), sa.Column("before", _JSON))


def _table(name: str, key: list[str], *columns: sa.Column[Any], **options: Any) -> None:
    keys = (_needed(column, sa.Integer if column == "number" else sa.Text) for column in key)
    op.create_table(name, *keys, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), **options)


def _needed(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _index(table: str, *columns: str, **options: Any) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns), **options)


def _rebuild_answers(connection: sa.Connection) -> None:
    schema = sa.MetaData()
    schema.reflect(connection)
    tables = schema.tables
    posts = tables["posts"]
    muted = set(connection.scalars(sa.select(tables["muted_authors"].c.author)))
    names: dict[tuple[str, str], str] = {}
    page, last = sa.select(posts).order_by(posts.c.key).limit(1000), ""
    while rows := connection.execute(page.where(posts.c.key > last)).all():
        last = rows[-1].key
        own: dict[tuple[str, str], list[_Row]] = defaultdict(list)
        for name in ("findings", "post_drugs", "decisions", "audit"):
            table = tables[name]
            query = sa.select(table).where(table.c.post_key.between(rows[0].key, last))
            for row in connection.execute(query.order_by(*table.primary_key)):
                own[name, row.post_key].append(row)
        changes: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for post in rows:
            found, drugs = own["findings", post.key], own["post_drugs", post.key]
            reactions = _as_read(found, own["decisions", post.key], own["audit", post.key])
            for reaction in reactions:
                for named in (*reaction["candidates"], reaction):
                    if named["concept_id"] and named["concept"]:
                        names[post.model_set, named["concept_id"]] = named["concept"]
            _convert(post, reactions, found, drugs, own["decisions", post.key], post.author in muted, changes)
        _write(connection, tables, changes)
    if names:
        rows_of_names = [{"model_set": m, "concept_id": c, "concept": n} for (m, c), n in names.items()]
        connection.execute(tables["concept_names"].insert(), rows_of_names)


def _as_read(found: list[_Row], decisions: list[_Row], trail: list[_Row]) -> list[dict[str, Any]]:
    """A post's reactions as the models gave them, as far as that is still known."""
    reactions: dict[tuple[int, int], dict[str, Any]] = {}
    for row in found:
        reaction = reactions.setdefault((row.start, row.end), {**row._mapping, "drugs": []})
        reaction["drugs"] += [row.drug] if row.drug else []
    for span in ((decision.start, decision.end) for decision in decisions if not decision.reopened):
        firsts = [
            entry.before
            for entry in trail
            if (entry.after or {}).get("start", span[1]) < span[1] and span[0] < entry.after["end"]
            if not entry.before or entry.before["review"] in ("unreviewed", "reopened")
        ]
        if not firsts or span not in reactions:
            continue
        reaction, before = reactions[span], firsts[-1]
        if before:
            chances = {c["concept_id"]: c["confidence"] for c in reaction["candidates"]}
            if before["concept_id"] != reaction["concept_id"]:
                reaction["confidence"] = chances.get(before["concept_id"], 0.0)
            reaction |= {
                name: before[name] for name in ("status", "concept_id", "concept", "drugs", "serious")
            }
        elif not reaction["candidates"]:  # a reviewer added it, and no model has found it since
            del reactions[span]
    return list(reactions.values())


def _convert(
    post: _Row,
    reactions: list[dict[str, Any]],
    found: list[_Row],
    drugs: list[_Row],
    decisions: list[_Row],
    muted: bool,
    changes: dict[str, list[dict[str, Any]]],
) -> None:
    rejected = {(d.start, d.end) for d in decisions if d.verdict == "rejected" and not d.reopened}
    reports = [row for row in found if row.status == "reported" and (row.start, row.end) not in rejected]
    grave = [row for row in reports if row.serious]
    criteria = ["death" if any(row.concept == "Death" for row in grave) else "medically_important"] * bool(
        grave
    )
    suspects = {row.drug for row in reports} - {""}
    if not suspects and (criteria or post.tags):
        suspects = {post.assumed_drug} if post.assumed_drug else {d.drug for d in drugs if not d.assumed}
    blamed = ({row.drug for row in grave} - {""}) or suspects
    kinds = dict.fromkeys(post.tags, suspects) | dict.fromkeys(["serious", *criteria] * bool(grave), blamed)
    if muted:
        kinds["muted"] = {row.drug for row in drugs}

    place = _place(post)
    excluded = {
        (r.start, r.end) for r in found if r.status != "reported" and r.review in ("unreviewed", "reopened")
    }
    packed = {"answer": _answer(post, reactions, drugs), "words": _words(reactions)}
    changes["posts"].append({"k": post.key, "seriousness": criteria, "excluded": len(excluded), **packed})
    changes["findings"] += [{"k": post.key, "place": place}] * bool(found)
    changes["rejected"] += [
        {"k": post.key, "s": r["start"], "status": r["status"]}
        for r in reactions
        if (r["start"], r["end"]) in rejected
    ]
    changes["post_drugs"] += [
        {
            "k": post.key,
            "d": d.drug,
            "suspect": d.drug in suspects,
            "role": None if d.assumed else "mentioned",
        }
        for d in drugs
    ]
    brands = {row.drug: row.brand for row in drugs}
    sure = {row.drug for row in drugs if row.in_trends} | ({""} if post.day and not muted else set())
    changes["post_flags"] += [
        {
            **{name: getattr(post, name) for name in (*_SHARED, "created_at")},
            "post_key": post.key,
            "kind": kind,
            "drug": drug,
            "brand": brands.get(drug),
            "serious": bool(grave) and drug in (blamed or {""}),
            "review": "muted" if muted else "unreviewed",
            "counted": not muted,
            "in_trends": drug in sure,
            "place": place,
        }
        for kind, linked in kinds.items()
        for drug in linked or {""}
    ]


def _write(connection: sa.Connection, tables: Any, changes: dict[str, list[dict[str, Any]]]) -> None:
    posts, findings, drugs = tables["posts"], tables["findings"], tables["post_drugs"]
    key: sa.BindParameter[str] = sa.bindparam("k")
    statements = {
        "posts": posts.update().where(posts.c.key == key),
        "findings": findings.update().where(findings.c.post_key == key),
        "rejected": findings.update().where(
            findings.c.post_key == key, findings.c.start == sa.bindparam("s")
        ),
        "post_drugs": drugs.update().where(drugs.c.post_key == key, drugs.c.drug == sa.bindparam("d")),
        "post_flags": tables["post_flags"].insert(),
    }
    for name, statement in statements.items():
        if changes[name]:
            connection.execute(statement, changes[name])


def _place(post: _Row) -> int:
    tie: int = zlib.crc32(post.key.encode()) % 2**14
    if post.created_at is None:
        return tie
    moment: datetime = post.created_at if post.created_at.tzinfo else post.created_at.replace(tzinfo=UTC)
    return ((moment - datetime.min.replace(tzinfo=UTC)) // timedelta(milliseconds=1) + 1) * 2**14 + tie


def _answer(post: _Row, reactions: list[dict[str, Any]], drugs: list[_Row]) -> bytes:
    read = [
        [
            *(r[name] for name in ("start", "end", "status", "score", "drugs", "attribution")),
            *(
                r["concept_id"],
                r["confidence"],
                [[c["concept_id"], c["confidence"]] for c in r["candidates"]],
            ),
            *(r["serious"], r["difficult"]),
        ]
        for r in reactions
    ]
    if post.mentions is None:  # without the text, the drugs are known but not where they stood
        mentions = [[row.drug, 0, 0, row.brand] for row in drugs if not row.assumed]
    else:
        mentions = [[m["name"], m["start"], m["end"], m.get("brand")] for m in post.mentions]
    return _pack([read, mentions, post.tags])


def _words(reactions: list[dict[str, Any]]) -> bytes | None:
    parts = [{n: r[name] for n, r in enumerate(reactions) if r[name]} for name in ("cue", "hard_terms")]
    return _pack(parts) if any(parts) else None


def _pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), wbits=-10)
