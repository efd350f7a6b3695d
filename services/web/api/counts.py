"""Counts, which any user may read."""

from typing import Annotated

from fastapi import Depends, Query

from ...figures import reports
from ...figures.reports import DrugReport, DrugTotal, Overview, Page, PairReport, PairTotal
from ...summaries import Summary
from ..parameters import Days, Limit, Offset, SummaryQuery, Text
from ..site import Shared, Viewer, signed_in
from .alerts import for_user
from .routing import Routes

routes = Routes(tags=["Counts"], dependencies=[Depends(signed_in)])


@routes.json("GET", "/overview")
def overview(site: Shared, user: Viewer) -> Overview:
    """Open alerts, the top drugs and reactions, and the state of the sources."""
    with site.store.read() as connection:
        found = reports.read_overview(connection)
    for_user(user, *found.spikes, *found.serious)
    return found


@routes.json("GET", "/drugs")
def list_drugs(
    site: Shared, dataset: Text | None = None, offset: Offset = 0, limit: Limit = 50
) -> Page[DrugTotal]:
    """Drugs, by how many posts name them."""
    with site.store.read() as connection:
        return reports.list_drugs(connection, dataset, offset, limit)


@routes.json("GET", "/drugs/{drug:name}")
def get_drug(
    site: Shared, user: Viewer, drug: str, dataset: Text | None = None, days: Days = 90
) -> DrugReport:
    """A drug's volume by day, its commonest reactions and its open alerts."""
    drug = site.names.generic(drug)
    with site.store.read() as connection:
        report = reports.read_drug(connection, drug, dataset, days)
    for_user(user, *report.alerts)
    return report


@routes.json("GET", "/reactions")
def list_reactions(
    site: Shared, drug: str | None = None, dataset: Text | None = None, offset: Offset = 0, limit: Limit = 50
) -> Page[PairTotal]:
    """Reactions, by how many people report them. With a drug, each has its label status, PRR, ROR and IC."""
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        return reports.list_reactions(connection, drug, dataset, offset, limit)


@routes.json("GET", "/reactions/{concept:name}")
def get_reaction(
    site: Shared,
    user: Viewer,
    concept: Text,
    drug: str | None = None,
    dataset: Text | None = None,
    days: Days = 90,
) -> PairReport:
    """A reaction's trend against what was expected, with one drug or with all."""
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        report = reports.read_pair(connection, site.names, drug, concept, dataset, days, site.kept)
    for_user(user, *report.alerts)
    return report


@routes.json("GET", "/summaries/{drug:name}")
def get_summary(site: Shared, drug: str, query: Annotated[SummaryQuery, Query()]) -> Summary:
    """What people have posted about a medicine, in words that a patient can read."""
    return site.summary(drug, query)
