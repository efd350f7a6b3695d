"""A database with a story in it, written straight to the sink: a spike, serious reports, a gap and a bot."""

import random
import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from sidestream.models import Candidate, Document, DrugMention, Post, Reaction
from sidestream.services.listings.posts import read_posts
from sidestream.services.signals.job import detect
from sidestream.services.store import StoreSink
from sidestream.services.store.tables import posts
from sidestream.services.vocabulary.labels.status import replace_labels
from sidestream.streams.events import Gap, Position
from sidestream.streams.messages import Batch

DRUGS = {
    "Zoloft": "sertraline",
    "Ozempic": "semaglutide",
    "Lipitor": "atorvastatin",
    "Lamictal": "lamotrigine",
    "metformin": "metformin",
}
PHRASES = {
    "a pounding head": ("C0018681", "Headache"),
    "the room spinning": ("C0012833", "Dizziness"),
    "queasiness": ("C0027497", "Nausea"),
    "sleepless nights": ("C0917801", "Insomnia"),
    "no energy": ("C0015672", "Fatigue"),
    "ringing in my ears": ("C0040264", "Tinnitus"),
    "a seizure": ("C0036572", "Convulsion"),
}
HEADACHE, DIZZINESS, NAUSEA, INSOMNIA, FATIGUE, TINNITUS, CONVULSION = (one[0] for one in PHRASES.values())
_OPENINGS = [
    "Week {n} on {drug}",
    "Started {drug} {n} days ago",
    "My doctor raised my {drug} on the {n}th",
    "Back on {drug} after {n} months",
]
_MIDDLES = [
    "and I have had {}.",
    "and now there is {} most days.",
    "and nobody warned me about {}.",
    "and it came with {}.",
]
_ENDINGS = [
    "Does it settle?", "Seeing the nurse on Friday.", "Still worth it so far.", "My sister was fine on it.",
    "Taking it with breakfast helps a bit.", "Had to leave work early.",
    "The pharmacist says to give it time.",
]  # fmt: skip


def document(store, number, text, created_at, *, author=None, source="bluesky", dataset="", **fields):
    """A post as the stages would leave it, if they knew just DRUGS and PHRASES. "without" negates."""
    post = Post(id=str(number), text=text, created_at=created_at, source=source, **fields)
    drugs = [
        DrugMention(DRUGS[m[0]], m[0], m.start(), m.end(), m[0].lower() if m[0].istitle() else None)
        for m in re.finditer("|".join(DRUGS), text)
    ]
    reactions = []
    for match in re.finditer(f"(without )?({'|'.join(PHRASES)})", text):
        concept = PHRASES[match[2]]
        rival = PHRASES["no energy" if concept[0] == DIZZINESS else "the room spinning"]
        reaction = Reaction(
            text=match[2],
            start=match.start(2),
            end=match.end(2),
            status="negated" if match[1] else "reported",
        )
        reaction.drugs, reaction.attribution = sorted({drug.name for drug in drugs}), "named"
        reaction.concept_id, reaction.concept = concept
        reaction.confidence, reaction.serious = 0.88, concept[0] == CONVULSION and not match[1]
        reaction.candidates = [Candidate(*concept, 0.88), Candidate(*rival, 0.06)]
        reactions.append(reaction)
    key = store.keys.post(post)
    post.author = store.keys.author(source, author or f"person {number}")
    return Document(
        post=post, key=key, dataset=dataset, drugs=drugs, reactions=reactions, versions={"spans": "scenario"}
    )


def write(store, *documents, **extras):
    StoreSink(store, "test").write(Batch(documents=list(documents), **extras))
    detect(store)
    return [one.key for one in documents]


def store_posts(store, *texts, **fields):
    """Posts that a list shows in this order."""
    latest = datetime(2026, 3, 1, 12, tzinfo=UTC)
    return write(
        store,
        *(document(store, n, text, latest - timedelta(minutes=n), **fields) for n, text in enumerate(texts)),
    )


def decided(store, *fields):
    """These fields of each reaction that has a decision, the newest post's first."""
    with store.read() as connection:
        keys = connection.scalars(select(posts.c.key).order_by(posts.c.created_at.desc())).all()
        mentions = [one for post in read_posts(connection, keys) for one in post.reactions if one.reviewer]
    return [tuple(getattr(one, name) for name in fields) for one in mentions]


def import_labels(store):
    listed = [(drug, concept) for drug in DRUGS.values() for concept in (HEADACHE, DIZZINESS, NAUSEA)]
    with store.write() as connection:
        replace_labels(connection, "Test labels", datetime(2026, 1, 5, tzinfo=UTC).date(), listed)


def tell_story(store, days=50, posts_a_day=20):
    """Ordinary days, which end with twelve people who report tinnitus with sertraline."""
    rng = random.Random(9)
    now = datetime.now(UTC)
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    texts = []

    def say(days_ago, drug, *phrases):
        opening = rng.choice(_OPENINGS).format(drug=drug, n=rng.randint(4, 19))
        middle = rng.choice(_MIDDLES).format(" and ".join(phrases)) if phrases else "and so far so good."
        at = midnight - timedelta(days=days_ago, minutes=-rng.randrange(1440))
        texts.append((f"{opening} {middle} {' '.join(rng.sample(_ENDINGS, 2))}", at))

    for days_ago in range(days, 0, -1):
        for _ in range(posts_a_day if days_ago != 12 else posts_a_day // 4):
            drug = rng.choices(list(DRUGS), [8, 5, 3, 2, 2])[0]
            say(days_ago, drug, *rng.sample(list(PHRASES)[:5], rng.choice([0, 0, 1, 1, 2])))
    for days_ago in (30, 21, *[2] * 8, *[1] * 4):
        say(days_ago, "Zoloft", "ringing in my ears")
    say(3, "Lamictal", "a seizure", "no energy")
    say(6, "Ozempic", "a seizure")
    texts.append(("A month of Lipitor without a pounding head, thankfully.", midnight - timedelta(hours=9)))
    outage = midnight - timedelta(days=12)
    write(
        store,
        *(document(store, number, *said) for number, said in enumerate(texts)),
        positions=[Position(source="bluesky", at=now)],
        gaps=[
            Gap(source="bluesky", started_at=outage, ended_at=outage + timedelta(hours=18), reason="outage")
        ],
    )
