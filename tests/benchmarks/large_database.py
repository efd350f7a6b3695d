"""Fills a database with a year of invented posts, in SQL, because the sink would take many minutes.

There are 200 drugs and 300 concepts, both Zipf-distributed. Four posts in five have a reaction, a fifth of
those are negated, and one in 200 is serious. The last two days hold a spike.
"""

from datetime import UTC, datetime
from random import Random

from sqlalchemy import Column, LargeBinary, MetaData, Table, Text, insert, text

from sidestream.models import Document, Post, Reaction
from sidestream.services.signals.job import adopt_rules, detect, load_rules
from sidestream.services.store import tables
from sidestream.services.store.answers import pack_answer
from sidestream.services.vocabulary.labels.status import replace_labels
from sidestream.services.vocabulary.names import Names

_SLOTS = 2000
_YEAR_S = 364 * 86400  # inside the retention period
_WORDS = (
    "and it has been like this most days since my doctor raised the dose, so I am seeing the nurse on Friday"
)
_SHARED = "source, dataset, day, author"
_COUNTS = "dataset, day, source, drug, concept_id, posts, people, serious"

_DIALECTS = {
    "sqlite": {
        "key": "printf('%08x%024d', n * 2654435761 % 4294967296, n)",
        "time": "strftime('%Y-%m-%d %H:%M:%S.000000', second, 'unixepoch')",
        "day": "date(second, 'unixepoch')",
        "json": "",
        "prepare": "PRAGMA cache_size = -1000000",
    },
    "postgresql": {
        "key": "md5(CAST(n AS text))",
        "time": "to_timestamp(second)",
        "day": "CAST(to_timestamp(second) AS date)",
        "json": "json",
        "prepare": "SET LOCAL work_mem = '256MB'; SET LOCAL maintenance_work_mem = '512MB'",
    },
}

_FILL = """
CREATE TEMPORARY TABLE seed AS
WITH RECURSIVE numbers(n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}),
drawn AS (
    SELECT n, {start} + n * {year} / {count} AS second,
        n > {count} - {count} / 200 AND n % 10 = 1 AS planted,
        (n * n + 17) % 999983 % {slots} AS one, n * n % 1000003 * n % 1000003 % {slots} AS other
    FROM numbers)
SELECT n, {key} AS key, {time} AS created_at, {day} AS day, 'bluesky' AS source, '' AS dataset,
    'author' || n % 300007 AS author, 'wording' || n AS wording, d.drug, c.concept_id, c.concept, w.words,
    ((second + 62135596800) * 1000 + 1) * 16384 + n % 16384 AS place,
    n % 5 > 0 AS reacts, n % 25 > 5 OR planted AS counted,
    n % 17 = 0 AND other BETWEEN 1200 AND 1369 AS serious
FROM drawn JOIN slots d ON d.slot = CASE WHEN planted THEN 0 ELSE one END
    JOIN slots c ON c.slot = CASE WHEN planted THEN {slots} - 1 ELSE other END
    JOIN slots w ON w.slot = n % 1999;

INSERT INTO posts (key, post_id, {shared}, wording, created_at, stored_at, expired, withheld, drug_confirmed,
    tags, seriousness, possibly_serious, excluded, model_set, answer, text)
SELECT key, CAST(n AS text), {shared}, wording, created_at, created_at, false, false, false,
    {json} '[]', {json} '[]', false, CASE WHEN reacts AND NOT counted THEN 1 ELSE 0 END, 'bench', answer,
    'felt awful on ' || drug || ' ' || words
FROM seed JOIN answers
    ON status = CASE WHEN NOT reacts THEN '' WHEN counted THEN 'reported' ELSE 'negated' END;

INSERT INTO post_drugs (post_key, drug, assumed, suspect, counted, in_trends, {shared})
SELECT key, drug, false, reacts AND counted, true, true, {shared} FROM seed;

INSERT INTO findings (post_key, start, "end", drug, attribution, status, review, counted, in_trends,
    concept_id, concept, serious, difficult, confidence, place, {shared})
SELECT key, 0, 10, drug, 'named', 'reported', 'unreviewed', true, true,
    concept_id, concept, serious, false, 0.9, place, {shared}
FROM seed WHERE reacts AND counted;

INSERT INTO post_flags (post_key, kind, drug, serious, review, counted, in_trends, place, {shared})
SELECT post_key, kind, drug, true, review, true, true, place, {shared}
FROM findings, (SELECT 'serious' AS kind UNION SELECT 'medically_important') AS kinds WHERE serious;

INSERT INTO daily_volumes SELECT '', day, 'bluesky', drug, count(*), count(*) FROM seed GROUP BY day, drug;
INSERT INTO daily_volumes
SELECT '', day, 'bluesky', '', sum(posts), sum(people) FROM daily_volumes GROUP BY day;
INSERT INTO daily_counts ({counts})
SELECT '', day, 'bluesky', drug, concept_id, count(*), count(*), count(*) FILTER (WHERE serious)
FROM findings WHERE counted GROUP BY day, drug, concept_id;
INSERT INTO daily_counts ({counts})
SELECT '', day, 'bluesky', '', concept_id, sum(posts), sum(people), sum(serious)
FROM daily_counts GROUP BY day, concept_id;
INSERT INTO drug_totals (drug, dataset, posts, people)
SELECT drug, '', sum(posts), sum(people) FROM daily_volumes GROUP BY drug;
INSERT INTO pair_totals (drug, concept_id, dataset, concept, posts, people, serious)
SELECT drug, concept_id, '', concept, posts, people, serious
FROM (SELECT drug, concept_id, sum(posts) AS posts, sum(people) AS people, sum(serious) AS serious
      FROM daily_counts GROUP BY drug, concept_id) AS totals
JOIN (SELECT DISTINCT concept_id, concept FROM slots) AS names USING (concept_id);
INSERT INTO unjudged_days SELECT DISTINCT '', day FROM daily_volumes ORDER BY day DESC LIMIT 3;
DROP TABLE seed
"""


def fill(store, count):
    random, names, now = Random(0), Names(store), datetime.now(UTC)
    drugs = ["sertraline", *(f"drug {number}" for number in range(2, 201))]
    concepts = random.sample(sorted(names.concepts.names.items()), 300)
    slots = [
        {
            "slot": slot,
            "drug": drug,
            "concept_id": concept_id,
            "concept": concept,
            "words": " ".join(random.choices(_WORDS.split(), k=30)),
        }
        for slot, (drug, (concept_id, concept)) in enumerate(zip(_zipf(drugs), _zipf(concepts), strict=True))
    ]
    adopt_rules(store, load_rules(store))
    large = (tables.posts, tables.post_drugs, tables.findings, tables.daily_counts)
    indexes = [index for table in large for index in table.indexes]
    with store.write() as connection:
        dialect = _DIALECTS[connection.dialect.name]
        start = int(now.timestamp()) - _YEAR_S
        script = _FILL.format(
            count=count, start=start, year=_YEAR_S, slots=_SLOTS, shared=_SHARED, counts=_COUNTS, **dialect
        )
        connection.execute(
            text(
                "CREATE TEMPORARY TABLE slots"
                " (slot bigint PRIMARY KEY, drug text, concept_id text, concept text, words text)"
            )
        )
        connection.execute(
            text("INSERT INTO slots VALUES (:slot, :drug, :concept_id, :concept, :words)"), slots
        )
        _add_answers(connection, *concepts[0])
        for index in indexes:
            index.drop(connection)
        for statement in f"{dialect['prepare']};{script}".split(";"):
            connection.execute(text(statement.replace(":", r"\:")))
        for index in indexes:
            index.create(connection)
        connection.execute(
            insert(tables.model_sets).values(id="bench", versions={"spans": "bench"}, first_used_at=now)
        )
        listed = [(drug, concept_id) for drug in drugs[:150] for concept_id, _ in concepts[:100]]
        replace_labels(connection, "bench", now.date(), listed)
    if store.file is None:  # as its autovacuum would have done over the year
        with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(text("VACUUM ANALYZE"))
    detect(store)


def _add_answers(connection, concept_id, concept):
    """The posts share three answers, so a card shows the same reaction whatever its findings say."""
    answers = Table(
        "answers", MetaData(), Column("status", Text), Column("answer", LargeBinary), prefixes=["TEMPORARY"]
    )
    answers.create(connection)
    for status in ("", "reported", "negated"):
        found = Reaction(text="", start=0, end=10, status=status, drugs=["sertraline"], concept_id=concept_id)
        document = Document(post=Post(id="", text=""), reactions=[found] if status else [])
        connection.execute(insert(answers).values(status=status, answer=pack_answer(document)))
    connection.execute(
        insert(tables.concept_names).values(model_set="bench", concept_id=concept_id, concept=concept)
    )


def _zipf(items):
    weights = [1 / rank for rank in range(1, len(items) + 1)]
    return sorted(Random(0).choices(items, weights, k=_SLOTS), key=items.index)
