"""Labelled archives, recognised by what they hold."""

from pathlib import Path

from ...config import UserError
from ..corpora.brat import read_brat, read_cadec
from ..corpora.labelled import LabelledPost, read_labelled, tab_rows
from ..corpora.smm4h import read_smm4h


def read_gold(path: Path, split: str = "test") -> list[LabelledPost]:
    """JSON Lines with gold reactions, a folder of brat files, an SMM4H split, or one split of CADEC.

    A TSV with a `text` column and no spans is read as posts that report nothing.
    """
    folder = path.parent if path.name in ("tweets.tsv", "spans_norm.tsv", "CADEC.v2.zip") else path
    if (folder / "tweets.tsv").is_file():
        posts = read_smm4h(folder)
    elif (folder / "CADEC.v2.zip").is_file():
        posts = read_cadec(folder, split)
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


def _without_reports(path: Path) -> list[LabelledPost]:
    header, *rows = tab_rows(path) or [[]]
    if header not in (["text"], ["kind", "text"]):
        return []
    return [LabelledPost(id=number, text=row[-1]) for number, row in enumerate(rows, 1)]
