"""The records that stages pass along. Offsets count code points in the post's text."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

Status = Literal["reported", "negated", "hypothetical", "indication", "benefit", "not_personal"]
STATUSES: tuple[Status, ...] = get_args(Status)

Tag = Literal[
    "withdrawal",
    "lack_of_effect",
    "overdose_or_misuse",
    "pregnancy",
    "breastfeeding",
    "medication_error",
    "compounded_or_counterfeit",
    "product_complaint",
    "interaction",
]
"""A special situation. It happened to a real person, with or without a reaction."""
TAGS: tuple[Tag, ...] = get_args(Tag)

Criterion = Literal[
    "death",
    "life_threatening",
    "hospitalisation",
    "disability",
    "congenital_anomaly",
    "medically_important",
    "emergency",
]
"""ICH E2D's criteria of seriousness, and an emergency visit with no admission stated."""
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)

Role = Literal["suspect", "concomitant", "treatment", "past", "mentioned"]
ROLES: tuple[Role, ...] = get_args(Role)

DetailKind = Literal["dose", "onset", "age", "sex", "action", "outcome", "rechallenge"]

# How a reaction got its drugs: `named` in the text, `unclear` among several named ones,
# `assumed` from the post's `drug` field alone, or `none`.
Attribution = Literal["named", "unclear", "assumed", "none"]


class Post(Struct, kw_only=True, omit_defaults=True, tag="post"):
    """One public post, or one revision of it.

    >>> Post(id="1", text="head spinning since I upped the Zoloft").source is None
    True
    """

    id: str
    text: str
    created_at: datetime | None = None
    author: str | None = None
    source: str | None = None
    """The platform. With `id` it identifies the post."""
    lang: str | None = None
    drug: str | None = None
    """The medicine that a review or a forum is about, when the text does not name it."""
    drug_confirmed: bool = False
    """The user marked the post's source as being about `drug`, so an assumed link counts in trends."""
    url: str | None = None
    thread: str | None = None
    repost: bool = False
    revised_at: datetime | None = None
    """Set on an edit. The newest revision wins."""
    withheld: bool = False
    """The platform's terms allow findings to be kept, but not the text, the link or the id."""
    condition: str | None = None
    """The illness being treated, where a review site asks for it."""
    arrived_at: datetime | None = None
    """When the platform sent it, where a deleted post can be made again under its id."""


class DrugMention(Struct, frozen=True):
    """A medicine named in a text. `name` is its lower-case generic name, `text` is what was written."""

    name: str
    text: str
    start: int
    end: int
    brand: str | None = None
    role: Role = "mentioned"
    """The same for every mention of one medicine in a post."""
    role_score: float = 0.0


class Candidate(Struct, frozen=True):
    """A concept that a phrase may mean, with the chance that it does."""

    concept_id: str
    concept: str
    confidence: float


class Reaction(Struct, kw_only=True):
    """A mention of a symptom or condition. Only those with the status `reported` are counted."""

    # From the span stage
    text: str
    start: int
    end: int
    status: Status
    cue: str | None = None
    """The words behind a status other than `reported`, where there are any."""
    score: float = 1.0
    """How sure the tagger is that this is a report."""
    drugs: list[str] = []
    attribution: Attribution = "none"
    suspect_score: float = 0.0
    """How sure the tagger is of `drugs`."""

    # From the normaliser; the concept is None when it abstains
    concept_id: str | None = None
    concept: str | None = None
    confidence: float = 0.0
    candidates: list[Candidate] = []

    # From the judge, which may also change `status` and `cue`
    serious: bool = False
    rule: str | None = None
    """The name of the last rule that changed the tagger's status."""

    # From the difficulty stage
    difficult: bool = False
    hard_terms: list[str] = []


class Evidence(Struct, frozen=True):
    """Where a post may tell of a criterion or a situation, and the chance that it does."""

    kind: Criterion | Tag | Literal["serious"]
    start: int
    end: int
    score: float


class Detail(Struct, frozen=True):
    """A fact for a case record, about the patient or the suspect drug.

    `value` is the words themselves for a dose or an onset, and the number for an age. Otherwise it is
    `female` or `male`; `stopped`, `reduced` or `continued`; `recovered`, `recovering`, `not_recovered` or
    `fatal`; and `recurred` for a rechallenge.
    """

    kind: DetailKind
    start: int
    end: int
    text: str
    value: str
    score: float = 1.0


class Document(Struct, kw_only=True, tag="document"):
    """A post on its way through the stages, with what they have found so far.

    >>> Document(post=Post(id="1", text="no headache on Zoloft")).reactions
    []
    """

    post: Post
    key: str = ""
    """The post's identity as a keyed digest; empty when nothing is to be stored."""
    dataset: str = ""
    """The user's name for a replayed archive. Each dataset has baselines of its own."""
    drugs: list[DrugMention] = []
    assumed_drug: str | None = None
    """The generic name of the post's `drug` field."""
    reactions: list[Reaction] = []
    tags: list[Tag] = []
    assumed_role: Role | None = None
    """The role of `assumed_drug`."""
    details: list[Detail] = []
    evidence: list[Evidence] = []
    """What the tagger found. The judge makes `tags`, `seriousness` and `possibly_serious` of it."""
    seriousness: list[Criterion] = []
    """The criteria that the post's adverse event meets. There may be no reaction: "it put me in hospital"."""
    possibly_serious: bool = False
    """It is not judged serious, but a person should look."""
    versions: dict[str, str] = {}
    """The version of each model and of the vocabulary, by name."""
