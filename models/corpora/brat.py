"""Brat's standoff format, and CADEC, which is written in it."""

import re
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ...config import UserError
from ...config.files import decode_text, read_text
from ..records import STATUSES, Status
from .labelled import Gold, LabelledPost

_STATUS_OF_TYPE: dict[str, Status] = {
    **dict.fromkeys(("adr", "ade", "reaction"), "reported"),
    **dict.fromkeys(("disease", "symptom", "finding"), "indication"),
    **{status: status for status in STATUSES},
}
_SPAN = re.compile(r"^(T\d+)\t(\S+) ([\d ;]+)\t", re.MULTILINE)
_CONCEPT = re.compile(r"^N\d+\t\S+ (T\d+) \w+:(C\d{7})", re.MULTILINE)
_SNOMED_NAME = re.compile(r"^T(T\d+)\t\d+ *\| *([^|]+?) *\|", re.MULTILINE)


def parse_brat(name: str, text: str, annotations: str, names: dict[str, str]) -> LabelledPost:
    """`names` gives the concept name of a span, by the span's id."""
    concept_ids = dict(_CONCEPT.findall(annotations))
    post = LabelledPost(id=name, text=text)
    for span_id, kind, offsets in _SPAN.findall(annotations):
        if status := _STATUS_OF_TYPE.get(kind.lower()):
            pieces = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+) (\d+)", offsets))
            if not pieces or pieces[-1][1] > len(text):
                raise UserError(f"{name}.ann: the offsets of {span_id} are outside its text")
            post.reactions.append(
                Gold(
                    start=pieces[0][0],
                    end=pieces[-1][1],
                    status=status,
                    pieces=pieces if len(pieces) > 1 else [],
                    concept_id=concept_ids.get(span_id),
                    concept=names.get(span_id),
                )
            )
    return post


def read_brat(folder: Path) -> list[LabelledPost]:
    """Every `NAME.ann` in the folder, with the `NAME.txt` beside it."""
    return [
        parse_brat(path.stem, read_text(path.with_suffix(".txt")), read_text(path), {})
        for path in sorted(folder.glob("*.ann"))
    ]


def read_cadec(folder: Path, split: str) -> list[LabelledPost]:
    """One split of CADEC. A span's `concept` is its SNOMED CT name, which may not be SIDER's."""
    posts = []
    path = folder / "CADEC.v2.zip"
    try:
        with ZipFile(path) as archive:
            for name in read_text(folder / "splits" / f"{split}.id").split():
                text, spans, snomed = (
                    decode_text(archive.read(f"cadec/{part}"))
                    for part in (f"text/{name}.txt", f"original/{name}.ann", f"sct/{name}.ann")
                )
                post = parse_brat(name, text, spans, dict(_SNOMED_NAME.findall(snomed)))
                post.drug = name.split(".")[0].split("-")[0].lower()
                posts.append(post)
    except (OSError, BadZipFile, KeyError) as error:
        raise UserError(f"cannot read CADEC from {path}: {error}") from None
    return posts
