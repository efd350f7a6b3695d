"""What differs between two releases."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from .release import Release

RECODED = "concept coded differently"


class Change(Struct):
    kind: str
    code: str
    """The term's code, or the concept's id."""
    name: str
    before: str | None = None
    after: str | None = None


def compare(
    old: Release,
    new: Release,
    old_codes: Mapping[str, str],
    new_codes: Mapping[str, str],
    names: Mapping[str, str],
) -> list[Change]:
    """The concepts whose coding changes come first. `old_codes` and `new_codes` give each one's term."""
    recoded = [
        Change(RECODED, concept, name, before, after)
        for concept, name in names.items()
        if (before := _path(old, old_codes.get(concept))) != (after := _path(new, new_codes.get(concept)))
    ]
    terms = [change for code in sorted(old.llts.keys() | new.llts) for change in _of_term(old, new, code)]
    return [*recoded, *sorted(terms, key=lambda change: change.kind), *_of_smqs(old, new)]


def _path(release: Release, code: str | None) -> str | None:
    if code is None:
        return None
    pt = release.pts[release.llts[code].pt_code]
    return f"{pt.name} ({release.socs[pt.soc_code]})"


def _of_term(old: Release, new: Release, code: str) -> Iterator[Change]:
    was, now = old.llts.get(code), new.llts.get(code)
    level = "PT" if code in (new if now else old).pts else "LLT"
    if was is None or now is None:
        name = (new if now else old).llts[code].name
        yield Change(f"{level} {'added' if now else 'removed'}", code, name)
        return
    if was.name != now.name and old.language == new.language:
        yield Change(f"{level} renamed", code, now.name, was.name, now.name)
    if was.current != now.current:
        yield Change(f"LLT {'current again' if now.current else 'no longer current'}", code, now.name)
    pt_was, pt_now = old.pts[was.pt_code], new.pts[now.pt_code]
    if was.pt_code != now.pt_code:
        kind = "PT demoted" if code in old.pts else "LLT promoted" if code in new.pts else "LLT moved"
        yield Change(kind, code, now.name, pt_was.name, pt_now.name)
    elif code in new.pts and pt_was.soc_code != pt_now.soc_code:
        socs = old.socs[pt_was.soc_code], new.socs[pt_now.soc_code]
        yield Change("PT in another organ class", code, now.name, *socs)


def _of_smqs(old: Release, new: Release) -> Iterator[Change]:
    altered = {smq for (smq, _), _ in old.smq_terms.items() ^ new.smq_terms.items()}
    for code, name in sorted((old.smqs | new.smqs).items()):
        if code not in old.smqs or code not in new.smqs:
            yield Change(f"SMQ {'added' if code in new.smqs else 'removed'}", code, name)
        elif code in altered:
            yield Change("SMQ with other terms", code, name)
