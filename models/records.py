"""The records that stages pass along. Offsets count code points in the post's text."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

Status = Literal["reported", "negated", "hypothetical", "indication", "benefit", "not_personal"]
STATUSES: tuple[Status, ...] = get_args(Status)

Tag = Literal["withdrawal", "lack_of_effect", "overdose_or_misuse", "pregnancy"]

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


class DrugMention(Struct, frozen=True):
    """A medicine named in a text. `name` is its lower-case generic name, `text` is what was written."""

    name: str
    text: str
    start: int
    end: int
    brand: str | None = None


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

    # From the normaliser; the concept is None when it abstains
    concept_id: str | None = None
    concept: str | None = None
    confidence: float = 0.0
    candidates: list[Candidate] = []
    serious: bool = False

    # From the difficulty stage
    difficult: bool = False
    hard_terms: list[str] = []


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
    versions: dict[str, str] = {}
    """The version of each model and of the vocabulary, by name."""
