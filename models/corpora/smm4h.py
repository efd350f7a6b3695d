"""The SMM4H tweets: `tweets.tsv` and `spans_norm.tsv` in a folder for each split."""

import zlib
from pathlib import Path

from ...config import UserError
from .labelled import Gold, LabelledPost, letters, tab_rows


def read_smm4h(folder: Path) -> list[LabelledPost]:
    """One split. Its MedDRA codes become SIDER concepts if `meddra_to_sider.tsv` is in or above it."""
    concepts: dict[str, list[str]] = {}
    for path in (folder / "meddra_to_sider.tsv", folder.resolve().parent / "meddra_to_sider.tsv"):
        if path.exists():
            concepts = {row[0]: row[2].split("|") for row in tab_rows(path)[1:] if row[2]}
    try:
        posts = {row[0]: LabelledPost(id=row[0], text=row[1]) for row in tab_rows(folder / "tweets.tsv")}
        for post_id, _, start, end, _, code in tab_rows(folder / "spans_norm.tsv"):
            gold = Gold(start=int(start), end=int(end), concept_ids=concepts.get(code, []))
            posts[post_id].reactions.append(gold)
    except (IndexError, KeyError, ValueError):
        raise UserError(
            f"{folder} is not in SMM4H's format: tweets.tsv has an id and a text, and spans_norm.tsv has "
            "one of those ids, a type, a start, an end, a text and a MedDRA code"
        ) from None
    return list(posts.values())


def read_post_labels(data: Path) -> list[tuple[str, bool]]:
    """Further tweets, each marked only as having a side effect or not."""
    return [(row[1], row[0] == "1") for row in tab_rows(data / "smm4h" / "post_labels.tsv")[1:]]


def read_dev_texts(data: Path) -> list[str]:
    """The development tweets, which other files repeat and training must leave out."""
    return [row[1] for row in tab_rows(data / "smm4h" / "dev" / "tweets.tsv")]


def is_for_tuning(post: LabelledPost) -> bool:
    """An eighth of the training tweets. The taggers never see them, and choose thresholds on them."""
    return zlib.crc32(letters(post.text).encode()) % 8 == 0
