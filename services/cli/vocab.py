"""`sidestream vocab`"""

from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._group import Group
from .app import Db, Json, Models, app
from .output import print_json, print_table, printable, warn
from .vocab_labels import Drug, Product, Region, import_labels, read
from .vocab_meddra import groups, import_meddra, map_concept, remove_meddra, unmapped

if TYPE_CHECKING:
    from ...config import Settings
    from ..store import Store

vocab = typer.Typer(
    cls=Group, help="Import MedDRA and product labels, and add synonyms and concepts.", no_args_is_help=True
)
app.add_typer(vocab, name="vocab")

_LONGEST_NAME = 200
_NEXT = "It applies from the next start; `sidestream reprocess` applies it to stored posts."


@vocab.command("import")
def import_any(
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PATH]",
            help="A MedDRA release, label documents, your own CSV or SIDER's files. None downloads SIDER.",
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to call labels. By default the file's name.")
    ] = None,
    dated: Annotated[
        datetime | None,
        typer.Option(
            "--date",
            formats=["%Y-%m-%d"],
            help="When the labels were current. By default their own date, or today.",
        ),
    ] = None,
    product: Product = None,
    drug: Drug = None,
    region: Region = None,
    db: Db = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Import a MedDRA release, or which reactions are on each product's label.

    A release replaces the one before. Labels replace an earlier import of the same name.
    """
    from ...config import load_settings
    from ..vocabulary.meddra.files import is_release

    settings = load_settings(db=db, models=models)
    if path and is_release(path):
        if source or dated or product or drug or region:
            warn("--source, --date, --product, --drug and --region are for labels, and were ignored.")
        import_meddra(settings, path, json=json)
        return
    import_labels(
        settings,
        path,
        source=source and _checked(source),
        dated=dated.date() if dated else None,
        product=product,
        drug=drug,
        region=region,
        json=json,
    )


vocab.command()(read)
vocab.command()(unmapped)
vocab.command("map")(map_concept)
vocab.command()(groups)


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
    from ..vocabulary.meddra.terms import MEDDRA_PREFIX

    settings = load_settings(models=models)
    for prefix in (GROUP_PREFIX, MEDDRA_PREFIX, "situation:"):
        if concept_id.startswith(prefix):
            raise UserError(f"an id cannot start with {prefix!r}, which sidestream's own ids do")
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
    name: Annotated[
        str, typer.Argument(metavar="PHRASE|CONCEPT|SOURCE|VERSION", help="What you added or imported.")
    ],
    labels: Annotated[bool, typer.Option("--labels", help="Remove an imported source of labels.")] = False,
    meddra: Annotated[bool, typer.Option("--meddra", help="Remove the imported MedDRA release.")] = False,
    db: Db = None,
) -> None:
    """Remove a phrase, all the phrases of a concept, an imported source of labels, or MedDRA."""
    from ...config import load_settings
    from ...config.vocabulary import load_vocabulary, save_vocabulary
    from ..store import open_store
    from ..vocabulary.labels.status import remove_labels

    settings = load_settings(db=db)
    if meddra:
        remove_meddra(settings, name)
        return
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
    db: Db = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Find concepts, and your MedDRA's terms, by name or, failing that, by meaning."""
    from ...config import load_settings
    from ...models.normaliser import Concepts
    from ..vocabulary import Codings, Names, Term, read_codings
    from ..vocabulary.meddra.terms import search_llts

    settings = load_settings(db=db, models=models)
    concepts, wanted = Concepts.load(settings), _checked(" ".join(words))
    found = dict.fromkeys(filter(None, [concepts.find(wanted), *concepts.search(wanted, limit)]))
    terms = [Term(key, concepts.names[key]) for key in found]
    with _database(settings, db) as store:
        if store:
            with store.read() as connection:
                typed = [wanted, *(llt.name for llt in search_llts(connection, wanted, limit))]
            exact, *holding = map(Names(store).find_term, typed)
            terms = list(dict.fromkeys(filter(None, [exact, *terms, *holding])))
        terms = terms[:limit] or [Term(key, concepts.names[key]) for key in _by_meaning(settings, wanted)]
        codings = Codings()
        if store:
            with store.read() as connection:
                codings = read_codings(connection, (t.concept_id for t in terms), (t.llt_code for t in terms))
    rows = [
        {
            "concept_id": key,
            "concept": name,
            "counted_as": concepts.names[twin] if (twin := concepts.answered(key)) != key else None,
            **codings.of(key, llt_code)._asdict(),
        }
        for key, name, llt_code in terms
    ]
    if json:
        for row in rows:
            print_json(row)
    elif rows:
        shown = {"concept_id": "id", "concept": "concept", "counted_as": "counted as"}
        shown |= {"llt": "LLT", "pt": "PT"} if codings.version else {}
        shown |= {"organ_class": "organ class"}
        print_table(None, list(shown.values()), [[row[name] for name in shown] for row in rows])
    else:
        warn(f"No concept is like {wanted!r}; `sidestream normalise` shows the nearest.")


@vocab.command()
def status(db: Db = None, models: Models = None, json: Json = False) -> None:
    """Show the imported MedDRA and labels, and the phrases that you have added."""
    from ...config import load_settings
    from ...config.vocabulary import load_vocabulary
    from ...models.normaliser import Concepts
    from ..vocabulary import meddra_version
    from ..vocabulary.labels.status import read_label_sources
    from ..vocabulary.meddra.mapping import read_mappings

    settings = load_settings(db=db, models=models)
    concepts, entries = Concepts.load(settings), load_vocabulary(settings.vocabulary)
    sources, version, mapped = [], None, 0
    with _database(settings, db) as store:
        if store:
            with store.read() as connection:
                sources, version = read_label_sources(connection), meddra_version(connection)
                mapped = len(read_mappings(connection).keys() & concepts.names)
    if json:
        print_json(
            {
                "concepts": len(concepts.names),
                "version": concepts.version,
                "added": [entry._asdict() for entry in entries],
                "labels": sources,
                "meddra": {"version": version, "mapped": mapped} if version else None,
            }
        )
        return
    print(f"{len(concepts.names):,} concepts, version {concepts.version}.")
    if version:
        print(printable(f"MedDRA {version} is imported, and {mapped:,} of them map to its terms."))
    else:
        print("No MedDRA is imported, so organ classes come from the bundled, model-labelled table.")
    if entries:
        print_table(f"Added in {settings.vocabulary}", ["phrase", "concept", "own id"], entries)
    if sources:
        rows = [(row["name"], row["dated"], row["drugs"], row["pairs"]) for row in sources]
        print_table("Labels", ["source", "dated", "drugs", "pairs"], rows)
    else:
        print("No labels are imported, so every pair's status is unknown. Run `sidestream vocab import`.")


def _database(settings: "Settings", asked: str | None) -> "AbstractContextManager[Store | None]":
    """The vocabulary can be looked at before there is a database, and looking must not make one."""
    from ..store import Store, open_store

    if asked or (file := Store(settings).file) is None or file.exists():
        return open_store(settings, create=False)
    return nullcontext()


def _by_meaning(settings: "Settings", words: str) -> list[str]:
    from ...models.normaliser import Normaliser

    best = Normaliser(settings).normalise([words])[0].best
    return [best.concept_id] if best else []


def _checked(text: str) -> str:
    name = " ".join(text.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise UserError(f"{text[:40]!r} must be 1 to {_LONGEST_NAME} printable characters")
    return name


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
