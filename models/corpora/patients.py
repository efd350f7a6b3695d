"""Real patients' posts: the unlabelled ones in `patient-text/`, and the reviews in `webmd-spans/`."""

import gzip
import json
import zlib
from functools import cache
from pathlib import Path

import msgspec

from ..records import Status
from .labelled import Gold, LabelledPost, numbered_lines

_STATUS_OF_TYPE: dict[str, Status] = {"ADE-Neg": "reported", "NegatedADE": "negated"}


@cache
def read_patient_posts(data: Path) -> list[LabelledPost]:
    """They have no labels yet. The list is shared, so it must not be changed."""
    decoder = msgspec.json.Decoder(LabelledPost)
    return [
        post
        for path in sorted((data / "patient-text").glob("*.jsonl.gz"), reverse=True)
        for post in decoder.decode_lines(gzip.decompress(path.read_bytes()))
    ]


def read_webmd_spans(folder: Path, split: str) -> list[LabelledPost]:
    """The `test` half of the reviews, or the other. `Other` holds other drugs' effects, so is unjudged."""
    posts = []
    for number, line in numbered_lines(folder / "reviews.jsonl"):
        review = json.loads(line)
        if (zlib.crc32(review["text"].encode()) % 2 == 0) == (split == "test"):
            spans = [(span["start"], span["end"], span["type"]) for span in review["entities"]]
            post = LabelledPost(id=number, text=review["text"], drug=review["drug"])
            post.reactions = [
                Gold(start=start, end=end, status=_STATUS_OF_TYPE[kind])
                for start, end, kind in spans
                if kind in _STATUS_OF_TYPE
            ]
            post.unjudged = [(start, end) for start, end, kind in spans if kind == "Other"]
            posts.append(post)
    return posts
