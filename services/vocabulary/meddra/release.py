"""Reading a release, and proving that it is whole before anything is stored."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .files import Files, open_release

_SUB_SMQ = "0"  # the other levels of an SMQ's terms are 4 (preferred) and 5 (lowest)
_NARROW = "2"
_INACTIVE = "I"


class Lowest(NamedTuple):
    name: str
    pt_code: str
    current: bool


class Preferred(NamedTuple):
    name: str
    soc_code: str


@dataclass
class Release:
    """Each level's terms, by code."""

    version: str
    language: str
    socs: dict[str, str] = field(default_factory=dict)
    """In the internationally agreed order."""
    pts: dict[str, Preferred] = field(default_factory=dict)
    llts: dict[str, Lowest] = field(default_factory=dict)
    smqs: dict[str, str] = field(default_factory=dict)
    smq_terms: dict[tuple[str, str], bool] = field(default_factory=dict)
    """For an SMQ and a preferred term in it, whether the term is narrow."""


def read_release(path: Path) -> Release:
    """Raises UserError for a release that lacks a file, is cut short or refers to a term that it lacks."""
    with open_release(path) as files:
        stated = [record for _, record in files.records("meddra_release.asc", 1)]
        if not (stated and stated[0][0]):
            raise files.broken("meddra_release.asc gives no version")
        release = Release(version=stated[0][0], language=stated[0][1])
        _read_socs(files, release)
        _read_pts(files, release)
        _read_llts(files, release)
        if "smq_list.asc" in files or "smq_content.asc" in files:
            _read_smqs(files, release)
    return release


def _read_socs(files: Files, release: Release) -> None:
    names = {record[0]: record[1] for _, record in _terms(files, "soc.asc", 2)}
    order = [record for _, record in files.records("intl_ord.asc", 2)] if "intl_ord.asc" in files else []
    places = {record[1]: record[0].zfill(3) for record in order}
    release.socs = {code: names[code] for code in sorted(names, key=lambda code: places.get(code, "last"))}


def _read_pts(files: Files, release: Release) -> None:
    paths = files.records("mdhier.asc", 12)
    primary = {record[0]: record[3] for _, record in paths if record[11].upper() == "Y"}
    for place, (code, name, *_) in _terms(files, "pt.asc", 4):
        if code not in primary:
            raise files.broken(f"mdhier.asc gives no primary organ class for {code} ({place})")
        _require(files, "mdhier.asc", primary[code], release.socs, "soc.asc")
        release.pts[code] = Preferred(name, primary[code])
    if not release.pts:
        raise files.broken("pt.asc has no term")


def _read_llts(files: Files, release: Release) -> None:
    for place, record in _terms(files, "llt.asc", 10):
        _require(files, place, record[2], release.pts, "pt.asc")
        if (currency := record[9].upper()) not in ("Y", "N"):
            raise files.broken(f"{place} does not say whether its term is current")
        release.llts[record[0]] = Lowest(record[1], record[2], currency == "Y")
    for code in release.pts:  # each is a lowest-level term too, so this finds a file that lost its end
        _require(files, "pt.asc", code, release.llts, "llt.asc")


def _read_smqs(files: Files, release: Release) -> None:
    listed = {record[0]: record for _, record in _terms(files, "smq_list.asc", 8)}
    release.smqs = {code: record[1] for code, record in listed.items() if record[7].upper() != _INACTIVE}
    below: dict[str, set[str]] = defaultdict(set)
    own: dict[str, set[tuple[str, bool]]] = defaultdict(set)
    for place, (smq, term, level, scope, _, _, status, *_) in files.records("smq_content.asc", 7):
        _require(files, place, smq, listed, "smq_list.asc")
        if status.upper() == _INACTIVE or smq not in release.smqs:
            continue
        if level == _SUB_SMQ:
            _require(files, place, term, listed, "smq_list.asc")
            below[smq].add(term)
        else:
            _require(files, place, term, release.llts, "llt.asc")
            own[smq].add((release.llts[term].pt_code, scope == _NARROW))
    if release.smqs and not any(files.records("smq_content.asc", 7)):
        raise files.broken("smq_content.asc has no term")
    for smq in release.smqs:
        family = [smq]
        for member in family:
            family += below[member].difference(family)
        # Sorted, so that a term that is broad in one sub-query and narrow in another ends as narrow.
        for pt_code, narrow in sorted(term for member in family for term in own[member]):
            release.smq_terms[smq, pt_code] = narrow


def _terms(files: Files, name: str, fields: int) -> Iterator[tuple[str, list[str]]]:
    """Records that start with a code of their own and a name."""
    seen = set()
    for place, record in files.records(name, fields):
        if not (record[0].isdecimal() and record[1]):
            raise files.broken(f"{place} does not start with a code and a name")
        if record[0] in seen:
            raise files.broken(f"{place} repeats the code {record[0]}")
        seen.add(record[0])
        yield place, record


def _require(files: Files, place: str, code: str, known: Container[str], name: str) -> None:
    if code not in known:
        raise files.broken(f"{place} refers to {code[:20]!r}, which {name} lacks")
