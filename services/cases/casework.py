"""The inbox, the cases and the screening log behind one door, for Python, the commands and the API."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path

from ...config import UserError
from ..exports.files import write_file
from ..listings.posts import read_post
from ..listings.queue import Sample
from ..store import Store
from ..vocabulary.names import Names
from . import duplicates, editing, inbox, listing, opening, screening, storage
from .changes import (
    CaseChange,
    CaseEdit,
    Dismissal,
    ExportRequest,
    FollowUp,
    Found,
    NotACase,
    Opening,
    Pairing,
    Reopening,
    SampleCheck,
    Signing,
    checked,
)
from .exporting import Exported, export_cases
from .finding import find_key
from .inbox import InboxFilter, Item
from .listing import CaseFilter, CaseSummary
from .record import Case, CaseEvent, Format


class Casework:
    """A `post` is a post's key or id. A change returns what it made, and raises Conflict if that was stale.

    With a `Database`, this is `database.cases`. See docs/cases.md for an example.
    """

    def __init__(self, store: Store, names: Names) -> None:
        self._store = store
        self._names = names

    def inbox(self, **filters: object) -> Iterator[Item]:
        """The waiting items, most urgent first. It takes `tier`, `order` and the fields of `Filter`."""
        where, cursor = checked(InboxFilter, **filters).resolved(self._names), None
        while True:
            with self._store.read() as connection:
                page = inbox.list_items(connection, self._store.settings, where, cursor=cursor, limit=100)
            yield from page.items
            if not (cursor := page.next):
                return

    def item(self, post: str, source: str | None = None) -> Item:
        keys = self._store.keys
        with self._store.read() as connection:
            key = find_key(connection, keys, checked(Opening, post=post).post, source)
            return inbox.read_item(connection, self._store.settings, read_post(connection, key))

    def not_a_case(self, item: Item, reason: NotACase, *, reviewer: str, note: str = "") -> Item:
        return self._dismiss(item, reviewer, reason=reason, note=note)

    def duplicate(self, item: Item, of: str | None = None, *, reviewer: str, note: str = "") -> Item:
        """`of` is the case that it repeats, if there is one."""
        return self._dismiss(item, reviewer, ending="duplicate", case=of, note=note)

    def reopen(self, item: Item, *, reviewer: str) -> Item:
        if item.ended is None:
            raise UserError("this item is still waiting")
        opening.reopen(self._store, item.post.key, Reopening(ending=item.ended.id), reviewer)
        return self.item(item.post.key)

    def open(self, post: str, source: str | None = None, *, reviewer: str) -> Case:
        """A post has one case. Opening it again gives that case, with any edit added as a follow-up."""
        return opening.open_case(
            self._store, self._names, checked(Opening, post=post, source=source), reviewer
        )

    def get(self, case_id: str) -> Case:
        with self._store.read() as connection:
            return storage.read_case(connection, storage.tidy_id(case_id))

    def find(self, **filters: object) -> list[CaseSummary]:
        """By `state`, `overdue`, `serious`, `owner`, `drug`, `since` and `until`; soonest due first."""
        where = checked(CaseFilter, **filters).resolved(self._names)
        with self._store.read() as connection:
            return listing.list_cases(connection, where, limit=None).items

    def history(self, case: Case) -> list[CaseEvent]:
        with self._store.read() as connection:
            return storage.read_history(connection, case.id)

    def duplicates(self, case: Case) -> list[duplicates.Match]:
        with self._store.read() as connection:
            return duplicates.match_case(connection, case)

    def edit(self, case: Case, *, reviewer: str, **parts: object) -> Case:
        """Replace the parts that are given, such as `patient=Patient(age=34)`. A `note` says why."""
        change = checked(CaseEdit, **{"revision": case.revision, **parts})
        return editing.edit(self._store, self._names, case.id, change, reviewer)

    def complete(self, case: Case, *, reviewer: str, note: str = "") -> Case:
        return editing.complete(
            self._store, case.id, checked(CaseChange, revision=case.revision, note=note), reviewer
        )

    def nullify(self, case: Case, reason: str, *, reviewer: str) -> Case:
        return editing.nullify(
            self._store, case.id, checked(CaseChange, revision=case.revision, note=reason), reviewer
        )

    def follow_up(self, case: Case, post: str, *, reviewer: str) -> Case:
        change = checked(FollowUp, revision=case.revision, post=post)
        return opening.follow_up(self._store, self._names, case.id, change, reviewer)

    def link(self, case: Case, other: str, *, reviewer: str, linked: bool = True) -> Case:
        pairing = checked(Pairing, revision=case.revision, other=other)
        return editing.link(self._store, case.id, pairing, reviewer, linked=linked)

    def merge(self, case: Case, duplicate: str, *, reviewer: str) -> Case:
        pairing = checked(Pairing, revision=case.revision, other=duplicate)
        return editing.merge(self._store, self._names, case.id, pairing, reviewer)

    def export(
        self,
        path: str | Path,
        format: Format,
        cases: Iterable[str] = (),
        *,
        reviewer: str,
        draft: bool = False,
        ready: bool = False,
    ) -> Exported:
        """Write the cases named, or all. The file is replaced whole or not at all."""
        if Path(path).suffix.lower() == ".pdf":
            raise UserError(
                "a CIOMS form is written as a page to print, or to save as PDF; end the name in .html"
            )
        named = [cases] if isinstance(cases, str) else list(cases)
        request = checked(ExportRequest, format=format, cases=named, draft=draft, ready=ready)
        return export_cases(
            self._store, self._names, request, reviewer, partial(write_file, self._store, Path(path))
        )

    def screening_log(self, since: date, until: date) -> screening.ScreeningLog:
        with self._store.read() as connection:
            return screening.read_log(connection, self._store.settings, since, until)

    def sign_off(
        self, log: screening.ScreeningLog, *, reviewer: str, note: str = ""
    ) -> screening.ScreeningLog:
        signing = checked(Signing, since=log.since, until=log.until, version=log.version, note=note)
        return screening.sign_off(self._store, signing, reviewer)

    def record_check(self, post: str, kind: Sample, found: Found, *, reviewer: str) -> None:
        """Say what a post from the sample of `excluded` or `empty` ones really held."""
        check = checked(SampleCheck, post=self.item(post).post.key, kind=kind, found=found)
        screening.record_check(self._store, check, reviewer)

    def _dismiss(self, item: Item, reviewer: str, **how: object) -> Item:
        opening.dismiss(
            self._store, item.post.key, checked(Dismissal, version=item.post.version, **how), reviewer
        )
        return self.item(item.post.key)
