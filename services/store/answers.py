"""The models' answer for a post, as it is stored. Only another reading of the post replaces it.

It has two parts. `answer` holds no word of the post, and so outlives its text; `words` holds the rest.
The structs here are a stored format: a new field goes at the end, with a default.
"""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from ...models.records import (
    Attribution,
    Candidate,
    Criterion,
    Detail,
    DetailKind,
    Document,
    DrugMention,
    Evidence,
    Reaction,
    Role,
    Status,
    Tag,
)
from .database import Refused

_WINDOW = -10  # raw deflate; a small window is as good for a post, and much quicker to set up

# Deflate starts from these bytes as if it had just seen them. Stored answers need them, unchanged.
_USUAL = (
    b'"hospitalisation","medically_important","lack_of_effect","withdrawal","treatment","concomitant","past",'
    b'"negated","hypothetical","benefit","not_personal","indication","unclear","named","mentioned",0.0]],'
    b'"suspect",[],[],false,null,[]]]],false,true,0.9,null],[,"reported",0.9"],"assumed","C00",0.0],["C0'
)
_USUAL_WORDS = (
    b'"rechallenge","recurred","recovering","not_recovered",["outcome","female",["sex",["age","reduced",'
    b'"continued",["onset", months weeks days after ["dose", mg",["action","stopped",0.9]]]'
    b'"malaise"],"somnolence"],"insomnia"],"myalgia"],"arthralgia"],"pruritus"],"dyspnoea"]},[]][{},{"0":["'
)
_LEAST_CHANCE = 0.01  # for a candidate after the first; the others would be a quarter of the answer


class _Reaction(Struct, array_like=True, gc=False):
    start: int
    end: int
    status: Status
    score: float
    drugs: list[str]
    attribution: Attribution
    concept_id: str | None
    confidence: float
    candidates: list[tuple[str, float]]
    serious: bool
    difficult: bool
    suspect_score: float = 0.0
    rule: str | None = None


class _Drug(Struct, array_like=True, gc=False):
    name: str
    start: int
    end: int
    brand: str | None
    role: Role = "mentioned"
    role_score: float = 0.0


class _Answer(Struct, array_like=True, gc=False):
    reactions: list[_Reaction]
    drugs: list[_Drug]
    tags: list[Tag]
    seriousness: list[Criterion] = []
    possibly_serious: bool = False
    assumed_role: Role | None = None
    evidence: list[tuple[Any, int, int, float]] = []


class _Words(Struct, array_like=True, gc=False):
    cues: dict[int, str] = {}
    """By the reaction's number, like `hard_terms`."""
    hard_terms: dict[int, list[str]] = {}
    details: list[tuple[DetailKind, int, int, str, float]] = []


_encode = msgspec.json.Encoder().encode
_read_answer = msgspec.json.Decoder(_Answer).decode
_read_words = msgspec.json.Decoder(_Words).decode


def pack_answer(document: Document) -> bytes:
    """Concepts are kept by id. `concepts_in` gives the names that reading it back needs."""
    answer = _Answer(
        [_pack_reaction(reaction) for reaction in document.reactions],
        [_Drug(d.name, d.start, d.end, d.brand, d.role, d.role_score) for d in document.drugs],
        document.tags,
        document.seriousness,
        document.possibly_serious,
        document.assumed_role,
        [(found.kind, found.start, found.end, found.score) for found in document.evidence],
    )
    return _pack(answer, _read_answer, _USUAL)


def pack_words(document: Document) -> bytes | None:
    numbered = list(enumerate(document.reactions))
    words = _Words(
        {number: reaction.cue for number, reaction in numbered if reaction.cue is not None},
        {number: reaction.hard_terms for number, reaction in numbered if reaction.hard_terms},
        [(found.kind, found.start, found.end, found.value, found.score) for found in document.details],
    )
    return (
        _pack(words, _read_words, _USUAL_WORDS) if words.cues or words.hard_terms or words.details else None
    )


def concepts_in(document: Document) -> dict[str, str]:
    names = {c.concept_id: c.concept for reaction in document.reactions for c in _likely(reaction)}
    return names | {r.concept_id: r.concept for r in document.reactions if r.concept_id and r.concept}


def unpack(document: Document, answer: bytes, words: bytes | None) -> None:
    """Fill in a document that has its post. `name_concepts` completes it."""
    text = document.post.text
    found = _read_answer(_inflate(answer, _USUAL))
    said = _read_words(_inflate(words, _USUAL_WORDS)) if words else _Words()
    document.reactions = [
        Reaction(
            **{**msgspec.structs.asdict(r), "candidates": [Candidate(c, "", p) for c, p in r.candidates]},
            text=text[r.start : r.end],
            cue=said.cues.get(number),
            hard_terms=said.hard_terms.get(number, []),
        )
        for number, r in enumerate(found.reactions)
    ]
    document.drugs = [
        DrugMention(d.name, text[d.start : d.end], d.start, d.end, d.brand, d.role, d.role_score)
        for d in found.drugs
    ]
    document.details = [
        Detail(kind, start, end, text[start:end], value, score)
        for kind, start, end, value, score in said.details
    ]
    document.evidence = [Evidence(*evidence) for evidence in found.evidence]
    document.tags, document.seriousness = found.tags, found.seriousness
    document.possibly_serious, document.assumed_role = found.possibly_serious, found.assumed_role


def name_concepts(document: Document, names: Mapping[str, str]) -> None:
    for reaction in document.reactions:
        reaction.concept = names.get(reaction.concept_id or "")
        reaction.candidates = [
            Candidate(c.concept_id, names.get(c.concept_id, ""), c.confidence) for c in reaction.candidates
        ]


def _pack(value: Struct, read: Callable[[bytes], object], usual: bytes) -> bytes:
    """Raises Refused for what cannot be read back, such as a score of NaN: it would break a page."""
    encoded = _encode(value)
    try:
        read(encoded)
    except msgspec.ValidationError as error:
        raise Refused(type(error).__name__) from None
    packer = zlib.compressobj(wbits=_WINDOW, memLevel=3, zdict=usual)
    return packer.compress(encoded) + packer.flush()


def _inflate(packed: bytes, usual: bytes) -> bytes:
    return zlib.decompressobj(_WINDOW, usual).decompress(packed)


def _likely(reaction: Reaction) -> list[Candidate]:
    return [c for rank, c in enumerate(reaction.candidates) if not rank or c.confidence >= _LEAST_CHANCE]


def _pack_reaction(r: Reaction) -> _Reaction:
    candidates = [(candidate.concept_id, candidate.confidence) for candidate in _likely(r)]
    span = r.start, r.end, r.status, r.score, r.drugs, r.attribution
    return _Reaction(
        *span, r.concept_id, r.confidence, candidates, r.serious, r.difficult, r.suspect_score, r.rule
    )
