"""Product labels, and correcting them."""

from msgspec import Struct

from ....models.labels.records import Section
from ...figures.reports import Page
from ...vocabulary.labels import catalogue
from ...vocabulary.labels.catalogue import Correction, LabelRow, Listed
from ...vocabulary.labels.corrections import EffectChange, correct_label
from ..parameters import Limit, Offset, Text
from ..site import Reviewer, Shared, Site, Viewer
from .routing import Routes

routes = Routes(tags=["Labels"])


class LabelEffect(Struct, kw_only=True):
    concept_id: str
    concept: str
    listed: bool
    """False once a reviewer has struck it out."""
    sections: list[Section]
    quote: str
    correction: Correction | None


class LabelReport(Struct):
    label: LabelRow
    effects: list[LabelEffect]


@routes.json("GET", "/labels")
def list_labels(
    site: Shared, _: Viewer, drug: Text | None = None, offset: Offset = 0, limit: Limit = 50
) -> Page[LabelRow]:
    """The imported labels, of one drug under any of its names, or of all."""
    generic = drug and (site.names.drugs.resolve(drug) or drug.strip().lower())
    with site.store.read() as connection:
        return Page.of(
            catalogue.list_labels(connection, generic, limit=limit + 1, offset=offset), offset, limit
        )


@routes.json("GET", "/labels/{label_id}")
def get_label(site: Shared, _: Viewer, label_id: Text) -> LabelReport:
    """A label's effects by name, with their quotes and corrections."""
    with site.store.read() as connection:
        label = catalogue.read_label(connection, label_id)
        entries = catalogue.read_entries(connection, label)
    return LabelReport(label, sorted((_named(site, one) for one in entries), key=lambda one: one.concept))


@routes.json("POST", "/labels/{label_id}/effects")
def correct_effect(site: Shared, user: Reviewer, label_id: Text, change: EffectChange) -> LabelEffect:
    """Add an effect to a label, strike one out, or put it back. For reviewers."""
    return _named(site, correct_label(site.store, site.names, label_id, change, user.name))


def _named(site: Site, entry: Listed) -> LabelEffect:
    correction = entry.correction
    return LabelEffect(
        concept_id=entry.concept_id,
        concept=correction.concept if correction else site.names.concept_name(entry.concept_id),
        listed=not entry.struck_out,
        sections=entry.sections,
        quote=entry.quote,
        correction=correction,
    )
