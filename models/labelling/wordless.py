"""The project's labels for real posts: offsets, keyed by a digest of the text, with none of its words."""

import gzip
import hashlib
import zlib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ..corpora.labelled import PRODUCT, Gold, LabelledPost, Medicine, Sign, tab_rows
from ..corpora.patients import read_patient_posts
from ..records import Status

LABELS = Path(__file__).with_name("labels")


class _Mention(Struct, array_like=True):
    start: int
    end: int
    status: Status
    concept_id: str | None = None
    suspects: list[int] = []
    """Positions in the post's `drugs`."""


class _Labels(Struct):
    digest: str
    passage: tuple[int, int] | None = None
    """The part of the post that was labelled. The other offsets are within it."""
    drugs: list[Medicine] = []
    mentions: list[_Mention] | None = []
    """None where only seriousness and situations were looked for."""
    signs: list[Sign] = []


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def read_real(data: Path, part: str) -> list[LabelledPost]:
    """The labelled posts that the data folder holds. docs/models.md says what each part is."""
    posts, lines = _by_digest(data), gzip.decompress((LABELS / f"{part}.jsonl.gz").read_bytes())
    labels = msgspec.json.Decoder(_Labels).decode_lines(lines)
    return [_joined(posts[found.digest], found) for found in labels if found.digest in posts]


def is_for_tuning(post: LabelledPost) -> bool:
    """An eleventh of `train` and `situations`. The models never see it, and it chooses their thresholds."""
    return zlib.crc32(post.text.encode()) % 11 == 0


def read_real_phrases(data: Path) -> list[tuple[str, str | None]]:
    """Phrases from further posts, each with its concept's id, or None for one that is no concept."""
    posts = _by_digest(data)
    return [
        (posts[digest].text[int(start) : int(end)], concept or None)
        for digest, start, end, concept in tab_rows(LABELS / "phrases.tsv")
        if digest in posts
    ]


@cache
def _by_digest(data: Path) -> dict[str, LabelledPost]:
    return {digest_of(post.text): post for post in reversed(read_patient_posts(data))}


def _joined(post: LabelledPost, labels: _Labels) -> LabelledPost:
    text = post.text[slice(*labels.passage)] if labels.passage else post.text
    post = msgspec.structs.replace(post, text=text, medicines=labels.drugs, signs=labels.signs)
    if labels.mentions is None:
        return msgspec.structs.replace(post, unjudged=[(0, len(text))])
    written = [text[drug.start : drug.end] or PRODUCT for drug in labels.drugs]
    reactions = [
        Gold(
            start=mention.start,
            end=mention.end,
            status=mention.status,
            concept_id=mention.concept_id,
            drugs=[written[position] for position in mention.suspects],
        )
        for mention in labels.mentions
    ]
    return msgspec.structs.replace(post, reactions=reactions, complete=True)
