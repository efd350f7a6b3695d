"""`sidestream vocab`"""

import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from ._archives import BadRecordLog
from ._group import Group
from .app import Db, Json, Models, app
from .output import print_json, print_table, printable, warn

vocab = typer.Typer(
    cls=Group, help="Import label side effects, and add synonyms and concepts.", no_args_is_help=True
)
app.add_typer(vocab, name="vocab")

_LONGEST_NAME = 200
_NEXT = "It applies from the next start; `sidestream reprocess` applies it to stored posts."


@vocab.command("import")
def import_labels(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER|CSV]", help="SIDER's files, or your own CSV. None downloads SIDER."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to call it. By default the file's name.")
    ] = None,
    dated: Annotated[
        datetime | None,
        typer.Option("--date", formats=["%Y-%m-%d"], help="When its labels were current. By default today."),
    ] = None,
    db: Db = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Import which reactions are on each drug's label. It replaces an earlier import of the same name."""
    from ...config import load_settings
    from ...config.watchlist import load_watchlist
    from ...models.drugs import DrugFinder
    from ...models.normaliser import Concepts
    from ..store import open_store
    from ..vocabulary.labels.files import SIDER, SIDER_DATE, LabelReader, download_sider
    from ..vocabulary.labels.status import replace_labels

    settings = load_settings(db=db, models=models)
    source = source and _checked(source)
    reader = LabelReader(
        DrugFinder(load_watchlist(settings.watchlist), settings.models), Concepts.load(settings)
    )
    name, day = SIDER, SIDER_DATE
    if path is None:
        warn(f"Downloading {SIDER} (Kuhn et al. 2016; CC BY-NC-SA 4.0, so not for commercial use).")
        with tempfile.TemporaryDirectory() as folder:
            download_sider(settings.sider_url, Path(folder))
            data = reader.sider(Path(folder))
    elif path.is_dir():
        data = reader.sider(path)
    else:
        data, name, day = reader.table(path), path.name, datetime.now(UTC).date()
    name, day = source or name, dated.date() if dated else day
    with open_store(settings) as store, store.write() as connection:
        replace_labels(connection, name, day, data.pairs)

    bad_rows = BadRecordLog()
    for problem in data.skipped:
        bad_rows.add(*problem)
    bad_rows.close(" left out, so those reactions will read as unlabelled")
    if unknown := sorted(data.unknown_drugs):
        warn(f"Not in the drug dictionary, and kept as written ({len(unknown):,}): {', '.join(unknown[:5])}")
    drugs, pairs = len({drug for drug, _ in data.pairs}), len(data.pairs)
    if json:
        print_json({"name": name, "dated": day, "drugs": drugs, "pairs": pairs, "skipped": bad_rows.count})
    else:
        print_table("Imported", ["source", "dated", "drugs", "pairs"], [(name, day, drugs, pairs)])


@vocab.command()
def add(
    phrase: Annotated[str, typer.Argument(help="What people write.")],
    concept: Annotated[str, typer.Argument(help="The concept's name or id.")],
    concept_id: Annotated[
        str, typer.Option("--id", metavar="ID", help="An id of your own, which makes the concept a new one.")
    ] = "",
    models: Models = None,
) -> None:
    """Make a phrase mean a concept, without retraining."""
    from ...config import load_settings
    from ...config.vocabulary import Entry, load_vocabulary, save_vocabulary
    from ...models.bundle import model_folder
    from ...models.normaliser import Concepts
    from ..vocabulary.labels.status import GROUP_PREFIX

    settings = load_settings(models=models)
    if concept_id.startswith(GROUP_PREFIX):
        raise UserError(f"an id cannot start with {GROUP_PREFIX!r}, which marks groups of concepts")
    entry = Entry(_checked(phrase), _checked(concept), concept_id and _checked(concept_id))
    entries = [old for old in load_vocabulary(settings.vocabulary) if not _same(old.phrase, entry.phrase)]
    concepts = Concepts(model_folder("normaliser", settings.models), [*entries, entry])
    name = concepts.names[concepts.added[entry.phrase]]
    # Each line of a new concept carries its id, so that any of them can be removed alone.
    own_id = next((old.concept_id for old in entries if _same(old.concept, name)), "")
    save_vocabulary(settings.vocabulary, [*entries, Entry(entry.phrase, name, entry.concept_id or own_id)])
    print(printable(f"{entry.phrase!r} now means {name}. {_NEXT}"))


@vocab.command()
def remove(
    name: Annotated[str, typer.Argument(metavar="PHRASE|CONCEPT|SOURCE", help="What you added or imported.")],
    labels: Annotated[bool, typer.Option("--labels", help="Remove an imported source of labels.")] = False,
    db: Db = None,
) -> None:
    """Remove a phrase, all the phrases of a concept, or an imported source."""
    from ...config import load_settings
    from ...config.vocabulary import load_vocabulary, save_vocabulary
    from ..store import open_store
    from ..vocabulary.labels.status import remove_labels

    settings = load_settings(db=db)
    if labels:
        with open_store(settings, create=False) as store, store.write() as connection:
            if not remove_labels(connection, name):
                raise UserError(f"no labels were imported as {name!r}; see `sidestream vocab status`")
        print(printable(f"Removed the labels of {name}."))
        return
    entries = load_vocabulary(settings.vocabulary)
    doomed = [entry for entry in entries if _same(entry.phrase, name)] or [
        entry for entry in entries if _same(entry.concept, name) or entry.concept_id == name != ""
    ]
    if not doomed:
        raise UserError(
            f"{settings.vocabulary} has no phrase or concept {name!r}; see `sidestream vocab status`"
        )
    ids = {entry.concept: entry.concept_id for entry in doomed if entry.concept_id}
    kept = [entry for entry in entries if entry not in doomed]
    kept = [entry._replace(concept_id=entry.concept_id or ids.get(entry.concept, "")) for entry in kept]
    save_vocabulary(settings.vocabulary, kept)
    print(printable(f"Removed {', '.join(repr(entry.phrase) for entry in doomed)}. {_NEXT}"))


@vocab.command()
def search(
    words: Annotated[
        list[str], typer.Argument(metavar="WORDS...", help="Part of a concept's name, or its id.")
    ],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most results.")] = 10,
    models: Models = None,
    json: Json = False,
) -> None:
    """Find concepts by name or, failing that, by meaning."""
    from ...config import load_settings
    from ...models.normaliser import Concepts, Normaliser

    settings = load_settings(models=models)
    concepts, wanted = Concepts.load(settings), _checked(" ".join(words))
    found = list(dict.fromkeys(filter(None, [concepts.find(wanted), *concepts.search(wanted, limit)])))
    if not found and (best := Normaliser(settings).normalise([wanted])[0].best):
        found = [best.concept_id]
    names = concepts.names
    rows = [
        (key, names[key], names[twin] if (twin := concepts.answered(key)) != key else None)
        for key in found[:limit]
    ]
    if json:
        for row in rows:
            print_json(dict(zip(("concept_id", "concept", "counted_as"), row, strict=True)))
    elif rows:
        print_table(None, ["id", "concept", "counted as"], rows)
    else:
        warn(f"No concept is like {wanted!r}; `sidestream normalise` shows the nearest.")


@vocab.command()
def status(db: Db = None, models: Models = None, json: Json = False) -> None:
    """Show the imported labels, and the phrases that you have added."""
    from ...config import load_settings
    from ...config.vocabulary import load_vocabulary
    from ...models.normaliser import Concepts
    from ..store import Store, open_store
    from ..vocabulary.labels.status import read_label_sources

    settings = load_settings(db=db, models=models)
    concepts, entries = Concepts.load(settings), load_vocabulary(settings.vocabulary)
    sources = []
    if db or (file := Store(settings).file) is None or file.exists():
        with open_store(settings, create=False) as store, store.read() as connection:
            sources = read_label_sources(connection)
    if json:
        added = [entry._asdict() for entry in entries]
        print_json(
            {"concepts": len(concepts.names), "version": concepts.version, "added": added, "labels": sources}
        )
        return
    print(f"{len(concepts.names):,} concepts, version {concepts.version}.")
    if entries:
        print_table(f"Added in {settings.vocabulary}", ["phrase", "concept", "own id"], entries)
    if sources:
        rows = [(row["name"], row["dated"], row["drugs"], row["pairs"]) for row in sources]
        print_table("Labels", ["source", "dated", "drugs", "pairs"], rows)
    else:
        print("No labels are imported, so every pair's status is unknown. Run `sidestream vocab import`.")


def _checked(text: str) -> str:
    name = " ".join(text.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise UserError(f"{text[:40]!r} must be 1 to {_LONGEST_NAME} printable characters")
    return name


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
