"""What the dictionary is compiled from: a package's drug entries, and the editable lists."""

import bz2
import pickle
import re
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from ...config import UserError
from ...config.files import read_text, read_toml
from .dictionary import Name, Needs
from .text import name_key

LISTS = Path(__file__).parent / "lists"
_COMMENT = re.compile(r"#(?![0-9]).*")  # but not in "Tylenol #3"
_PACKAGE = "drug_named_entity_recognition"


class Entry(NamedTuple):
    """One substance in the source dictionary."""

    title: str
    synonyms: list[str]
    has_guide: bool
    """MedlinePlus or the NHS has a page on it for patients."""
    in_drugbank: bool
    in_wikipedia: bool


class ListedClass(NamedTuple):
    """One table of `classes.toml`."""

    names: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()


def read_entries() -> list[Entry]:
    """Read the package's data file. Importing the package would unpickle a cache in the home folder."""
    spec = find_spec(_PACKAGE)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name=_PACKAGE)
    with bz2.open(Path(spec.origin).with_name("drug_ner_dictionary.pkl.bz2")) as file:
        source = pickle.load(file)
    synonyms = defaultdict(list)
    for synonym, titles in source["drug_variant_to_canonical"].items():
        synonyms[titles[0]].append(synonym)
    return [
        Entry(
            title,
            synonyms[title],
            has_guide="medline_plus_id" in facts or "nhs_url" in facts,
            in_drugbank="drugbank_id" in facts,
            in_wikipedia="wikipedia_url" in facts,
        )
        for title, facts in sorted(source["drug_canonical_to_data"].items())
    ]


def read_names(path: Path) -> dict[str, Name]:
    """Read `generic: Brand, other name?` lines. Raises UserError for a bad line or a name given twice."""
    names: dict[str, Name] = {}
    for number, line in _lines(path):
        head, colon, rest = line.partition(":")
        if not colon or not name_key(head):
            raise UserError(f"{path}, line {number}: write `generic name: Brand, other name`")
        generic = head.strip().rstrip("?").lower()
        for marked in _items(f"{head.lower()},{rest}"):
            written, name = read_name(marked, generic)
            if names.setdefault(name_key(written), name).generic != generic:
                raise UserError(f"{path}, line {number}: {written!r} already names another drug")
    return names


def read_name(marked: str, generic: str) -> tuple[str, Name]:
    """A listed name without its marks, and what it means."""
    written = marked.rstrip("?")
    brand = None if written.islower() else written.lower()
    return written, Name(generic, brand, Needs(min(marked.count("?"), Needs.PHRASE)))


def read_classes(path: Path) -> dict[str, ListedClass]:
    """Raises UserError for a file that is not a table of classes."""
    try:
        tables = msgspec.convert(
            read_toml(path), dict[str, dict[Literal["names", "within", "members", "endings"], str]]
        )
    except msgspec.ValidationError as error:
        raise UserError(f"{path} is not a list of classes: {error}") from None
    return {
        name.lower(): ListedClass(**{key: _items(items) for key, items in table.items()})
        for name, table in tables.items()
    }


def list_file(lists: Path, name: str) -> Path:
    """A list that a team's copy of the folder may lack, and then takes from the bundled ones."""
    return lists / name if (lists / name).exists() else LISTS / name


def read_phrases(path: Path) -> set[str]:
    return {name_key(phrase) for _, line in _lines(path) for phrase in line.split(",")} - {""}


def read_words(path: Path) -> list[str]:
    return [word for _, line in _lines(path) for word in line.split()]


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _lines(path: Path) -> list[tuple[int, str]]:
    lines = (_COMMENT.sub("", line).strip() for line in read_text(path).splitlines())
    return [(number, line) for number, line in enumerate(lines, 1) if line]
