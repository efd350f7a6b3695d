"""Labelled archives, recognised by what they hold."""

from pathlib import Path

from ...config import UserError
from ..corpora.brat import read_brat, read_cadec
from ..corpora.labelled import UNNAMED, LabelledPost, read_labelled, tab_rows
from ..corpora.patients import read_webmd_spans
from ..corpora.smm4h import read_smm4h
from ..drugs import DrugFinder
from ..labelling.wordless import is_for_tuning, read_real


def read_gold(path: Path, split: str = "test") -> list[LabelledPost]:
    """JSON Lines with gold reactions, a folder of brat files, an SMM4H split, or one split of CADEC,
    of the WebMD reviews with people's spans, or of the real posts that the project has labels for.

    A TSV with a `text` column and no spans is read as posts that report nothing.
    """
    folder = path.parent if path.name in ("tweets.tsv", "spans_norm.tsv", "CADEC.v2.zip") else path
    if (folder / "tweets.tsv").is_file():
        posts = read_smm4h(folder)
    elif (folder / "CADEC.v2.zip").is_file():
        posts = read_cadec(folder, split)
    elif path.name == "webmd-spans":
        posts = read_webmd_spans(path, split)
    elif path.name == "patient-text":
        posts = _real_posts(path.parent, split)
    elif path.is_dir():
        posts = read_brat(path)
    elif path.suffix.lower() == ".tsv":
        posts = _without_reports(path)
    else:
        posts = read_labelled(path)
    if not posts:
        raise UserError(
            f"{path} holds no labelled post; expected JSON Lines with `reactions`, a folder of brat "
            ".txt and .ann files, or a folder with SMM4H's tweets.tsv and spans_norm.tsv"
        )
    return posts


def _real_posts(data: Path, split: str) -> list[LabelledPost]:
    """A forum post that names no drug is given a subject, as it would be in a replay with `--drug`."""
    posts = (
        list(filter(is_for_tuning, read_real(data, "train"))) if split == "tuning" else read_real(data, split)
    )
    finder = DrugFinder()
    for post in posts:
        post.drug = post.drug or (None if finder.find(post.text) else UNNAMED)
    return posts


def _without_reports(path: Path) -> list[LabelledPost]:
    header, *rows = tab_rows(path) or [[]]
    if header not in (["text"], ["kind", "text"]):
        return []
    return [LabelledPost(id=number, text=row[-1]) for number, row in enumerate(rows, 1)]
