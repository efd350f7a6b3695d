"""The parts of `sidestream vocab` that are about a team's MedDRA."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from .app import Db, Json, Models
from .output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ...config import Settings
    from ..store import Store
    from ..vocabulary.meddra.changes import Change

_SHOWN = 20
_MAPPING_COLUMNS = ["concept_id", "concept", "posts", "term"]


def import_meddra(settings: "Settings", path: Path, *, json: bool) -> None:
    from ...models.normaliser import Concepts
    from ..store import open_store
    from ..vocabulary.meddra.importing import import_release
    from ..vocabulary.meddra.release import read_release

    release, concepts = read_release(path), Concepts.load(settings)
    with open_store(settings, patient=True) as store:
        with store.write() as connection:
            done = import_release(connection, release, concepts)
        _watch_smqs(store)
    if json:
        print_json(done)
        return
    replaced = f", in place of {done.previous}" if done.previous else ""
    print(printable(f"Imported MedDRA {done.version} ({done.language or 'no language stated'}){replaced}."))
    print(f"It has {done.llts:,} lowest-level terms, {done.pts:,} preferred terms and {done.smqs:,} SMQs.")
    if done.previous:
        _print_changes(done.changes)
    print(f"{done.mapped:,} of {len(concepts.names):,} concepts map to its terms.")
    if done.unmapped:
        rows = [(row.concept_id, row.concept, row.posts) for row in done.unmapped[:_SHOWN]]
        print_table(f"Not mapped ({len(done.unmapped):,})", ["id", "concept", "posts"], rows)
        print("`sidestream vocab unmapped` lists them all, and `sidestream vocab map` fills them in.")


def remove_meddra(settings: "Settings", version: str) -> None:
    from ..store import open_store
    from ..vocabulary.meddra.importing import remove_release
    from ..vocabulary.meddra.mapping import require_release

    with open_store(settings, create=False) as store:
        with store.write() as connection:
            if (stored := require_release(connection)) != version.strip():
                raise UserError(f"the imported MedDRA is {stored}, not {version!r}")
            remove_release(connection)
        _watch_smqs(store)
    print(printable(f"Removed MedDRA {stored}. Cases keep their coding."))


def _watch_smqs(store: "Store") -> None:
    """An SMQ's concepts have changed, so its counts are made again."""
    from ..signals.job import adopt_rules, load_rules

    try:
        adopt_rules(store, load_rules(store))
    except UserError as error:  # the change itself is stored
        warn(f"SMQs are not watched until this is mended: {error}")


def unmapped(
    output: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write a file to fill in for `vocab map --file`.")
    ] = None,
    db: Db = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """List the concepts that have no term in your MedDRA, the most often reported first."""
    import csv
    import io

    from ...config import load_settings
    from ..exports.files import write_file
    from ..store import open_store
    from ..vocabulary import Names
    from ..vocabulary.meddra.mapping import read_unmapped, require_release

    with open_store(load_settings(db=db, models=models), create=False) as store:
        with store.read() as connection:
            version, found = require_release(connection), read_unmapped(connection, Names(store).concepts)
        rows = [(row.concept_id, row.concept, row.posts) for row in found]
        if output:
            csv.writer(text := io.StringIO()).writerows([_MAPPING_COLUMNS, *((*row, "") for row in rows)])
            write_file(store, output, [text.getvalue().encode("utf-8-sig")])
        elif json:
            for row in found:
                print_json(row)
        elif rows:
            print_table(None, ["id", "concept", "posts"], rows)
        else:
            print(printable(f"Every concept maps to a term of MedDRA {version}."))


def map_concept(
    concept: Annotated[str | None, typer.Argument(help="The concept's name or id.")] = None,
    term: Annotated[str | None, typer.Argument(help="A current MedDRA term's name or code.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Many at once, in the columns concept and term.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Map the concept by its name again.")] = False,
    db: Db = None,
    models: Models = None,
) -> None:
    """Choose the MedDRA term that a concept is coded as. The choice outlasts the release."""
    from ...config import load_settings
    from ...models.normaliser import Concepts
    from ..store import open_store
    from ..vocabulary.meddra.mapping import choose_term, withdraw_choice

    if bool(file) == bool(concept) or [bool(term), bool(file), reset].count(True) != 1:
        raise UserError("give CONCEPT TERM, CONCEPT --reset, or --file CSV")
    settings = load_settings(db=db, models=models)
    concepts, said = Concepts.load(settings), []
    wanted = _read_choices(file) if file else [("", concept or "", term or "")]
    with open_store(settings, create=False) as store:
        with store.write() as connection:
            for place, typed, name_or_code in wanted:
                try:
                    key = concepts.require(typed, "concept")
                    if reset:
                        withdraw_choice(connection, concepts, key)
                        said.append(f"{concepts.names[key]} is mapped by its name again.")
                    else:
                        llt = choose_term(connection, key, name_or_code)
                        said.append(
                            f"{concepts.names[key]} is coded as {llt.name} ({llt.code}), under {llt.pt}."
                        )
                except UserError as error:
                    raise UserError(f"{place}{error}") from None
        _watch_smqs(store)
    print(printable("\n".join(said)))


def groups(db: Db = None, models: Models = None, json: Json = False) -> None:
    """List the groups and SMQs that `export --group` and the pages can filter by."""
    from ...config import load_settings
    from ..store import open_store
    from ..vocabulary import Names

    with open_store(load_settings(db=db, models=models), create=False) as store:
        for name in Names(store).groups():
            if json:
                print_json({"name": name})
            else:
                print(printable(name))


def _read_choices(path: Path) -> list[tuple[str, str, str]]:
    from ...config.files import read_csv

    rows = read_csv(
        path, lambda names: "term" in names and bool(names & {"concept", "concept_id"}), "concept and term"
    )
    choices = [
        (f"{path}, line {line}: ", row.get("concept_id") or row.get("concept", ""), row["term"])
        for line, row in rows
        if row.get("term")
    ]
    if not choices:
        raise UserError(f"{path} has no row with a term")
    return choices


def _print_changes(changes: list["Change"]) -> None:
    if not changes:
        print("No term has changed.")
        return
    seen: Counter[str] = Counter()
    rows = []
    for change in changes:
        seen[change.kind] += 1
        if seen[change.kind] <= _SHOWN:
            rows.append((change.kind, change.name, change.before, change.after))
    print_table("What changed", ["change", "number"], seen.items())
    title = None if len(rows) == len(changes) else f"The first {_SHOWN} of each (--json gives all)"
    print_table(title, ["change", "name", "before", "after"], rows)
