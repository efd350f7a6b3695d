"""The posts that the taggers learn from, with every copy of a test, development or tuning post left out."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import isqrt
from pathlib import Path

from msgspec.structs import replace

from ...corpora.brat import read_cadec
from ...corpora.invented import read_invented
from ...corpora.labelled import Barred, LabelledPost, letters, read_labelled
from ...corpora.patients import read_patient_posts, read_webmd_spans
from ...corpora.sider import read_terms
from ...corpora.smm4h import is_for_tuning, read_dev_texts, read_post_labels, read_smm4h
from ...corpora.streams import read_unlabelled
from ...labelling import wordless
from ...labelling.keywords import RARE
from ...labelling.notation import CONTRASTS, read_written
from ...labelling.wordless import read_real
from .variations import Variations

# How many unlabelled posts of each kind the teacher reads: its time is the limit.
_RARE, _ORDINARY, _PASSAGES, _VARIATIONS = 12_000, 42_000, 18_000, 36_000
_LONGEST_UNLABELLED, _LONGEST_BRIEF = 900, 200
_VARIED = ("invented", "written", "contrasts", "smm4h")
_SENTENCE = re.compile(r"[^.!?\n]{15,200}[.!?\n]+")


@dataclass
class Material:
    labelled: dict[str, list[LabelledPost]] = field(default_factory=dict)
    """By source."""
    tuning: dict[str, list[LabelledPost]] = field(default_factory=dict)
    """What is kept apart to choose thresholds: fully labelled `real` posts, `situations` and `tweets`."""
    barred: Barred = field(default_factory=lambda: Barred([]))
    test_products: set[str | None] = field(default_factory=set)


def gather(data: Path, extra: Sequence[Path] = (), held_out: Sequence[Path] = ()) -> Material:
    tweets = read_smm4h(data / "smm4h" / "train")
    real, situations, test = (read_real(data, part) for part in ("train", "situations", "test"))
    tuning = {
        "real": list(filter(wordless.is_for_tuning, real)),
        "situations": list(filter(wordless.is_for_tuning, situations)),
        "tweets": list(filter(is_for_tuning, tweets)),
    }
    reviews = data / "webmd-spans"
    kept_apart = [*test, *chain(*tuning.values()), *read_cadec(data / "cadec", "test")]
    kept_apart += read_webmd_spans(reviews, "test") if reviews.is_dir() else []
    kept_apart += [post for path in held_out for post in read_labelled(path)]
    barred = Barred(read_dev_texts(data) + [post.text for post in kept_apart])
    seen: set[str] = set()

    def fresh(post: LabelledPost) -> bool:
        known = len(seen)
        seen.add(letters(post.text))
        return len(seen) > known and post.text not in barred

    # A post in two sources is taken from the first.
    sources = {
        "extra": [post for path in extra for post in read_labelled(path)],
        "real": real,
        "later": read_real(data, "later"),
        "written": read_written(),
        "invented": read_invented(),
        "webmd": read_webmd_spans(reviews, "train") if reviews.is_dir() else [],
        "smm4h": tweets,
        "cadec": read_cadec(data / "cadec", "train") + read_cadec(data / "cadec", "validation"),
        "smm4h_posts": [LabelledPost(id="", text=text) for text, adr in read_post_labels(data) if not adr],
        "short": read_real(data, "short"),
        "contrasts": read_written(CONTRASTS),
        "situations": situations,
    }
    labelled = {name: list(filter(fresh, posts)) for name, posts in sources.items()}
    return Material(labelled, tuning, barred, {post.drug for post in test} - {None})


def unlabelled(data: Path, material: Material, rng: random.Random) -> list[LabelledPost]:
    """What the teacher reads for the CNN: real posts, above all of the rare kinds, and new short ones."""
    labelled = [post for posts in material.labelled.values() for post in posts]
    taught = {post.text for post in labelled}
    pool = [
        post
        for post in read_patient_posts(data)
        if post.drug not in material.test_products and post.text not in taught
    ]
    rng.shuffle(pool)
    short = [post for post in pool if len(post.text) <= _LONGEST_UNLABELLED]
    rare = [post for post in short[_ORDINARY:] if not _is_brief(post) and RARE.search(post.text.lower())]
    real = [*short[:_ORDINARY], *rare[:_RARE], *filter(_is_brief, short[_ORDINARY:])]
    plain = [post for name in _VARIED for post in material.labelled[name]]
    texts = Variations(plain, _medical_terms(data), rng).draw(_VARIATIONS)
    texts += [*read_unlabelled(data), *(text for text, _ in read_post_labels(data))]
    posts = [*real, *_passages(pool, rng), *(LabelledPost(id="", text=t) for t in texts)]
    return [post for post in posts if post.text not in material.barred]


def _is_brief(post: LabelledPost) -> bool:
    """Tweets and short comments. They are the CNN's weakest, and the teacher reads them quickly."""
    return not post.drug and len(post.text) <= _LONGEST_BRIEF


def _passages(posts: Iterable[LabelledPost], rng: random.Random) -> list[LabelledPost]:
    """Single sentences of the rare kinds, and a few others: they teach as much as a post, in less time."""
    passages = [
        replace(post, text=sentence.strip())
        for post in posts
        for sentence in _SENTENCE.findall(post.text)
        if rng.random() < 0.01 or RARE.search(sentence.lower())
    ]
    return rng.sample(passages, min(_PASSAGES, len(passages)))


def _medical_terms(data: Path) -> list[str]:
    """SIDER's names, with those that more labels list repeated more often."""
    terms = read_terms(data / "sider-4.1")
    return [name.lower() for concept, name in terms.names.items() for _ in range(isqrt(terms.uses[concept]))]
