"""Counts, which any user may read."""

from typing import Annotated

from fastapi import Depends, Query

from ...figures import reports
from ...figures.reports import DrugReport, DrugTotal, Overview, Page, PairReport, PairTotal
from ...signals.disproportionality import Ranking, rank_unlabelled
from ...summaries import Summary
from ..parameters import Cursor, Day, Days, Label, Limit, Offset, SummaryQuery, Text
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
    site: Shared, dataset: Text | None = None, offset: Offset = 0, limit: Limit = 50, cursor: Cursor = ""
) -> Page[DrugTotal]:
    """Drugs, by how many posts are about them."""
    with site.store.read() as connection:
        return reports.list_drugs(connection, dataset, offset, limit, cursor=cursor)


@routes.json("GET", "/drugs/{drug:name}")
def get_drug(
    site: Shared, user: Viewer, drug: str, dataset: Text | None = None, days: Days = 90
) -> DrugReport:
    """A drug's volume by day, its commonest reactions, its special situations and its open alerts."""
    drug = site.names.generic(drug)
    with site.store.read() as connection:
        report = reports.read_drug(connection, drug, dataset, days)
    for_user(user, *report.alerts)
    return report


@routes.json("GET", "/reactions")
def list_reactions(
    site: Shared,
    drug: str | None = None,
    dataset: Text | None = None,
    since: Day = None,
    until: Day = None,
    label: Label = None,
    offset: Offset = 0,
    limit: Limit = 50,
    cursor: Cursor = "",
) -> Page[PairTotal]:
    """Reactions, by how many people report them. With a drug, each has its label status, PRR, ROR and IC."""
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        return reports.list_reactions(
            connection, drug, dataset, offset, limit, since=since, until=until, label=label, cursor=cursor
        )


@routes.json("GET", "/unlabelled/{drug:name}")
def get_unlabelled(
    site: Shared,
    drug: str,
    within: Annotated[Text, Query(description="Compare with this class, and not with all drugs.")] = "",
    dataset: Text | None = None,
    limit: Limit = 20,
) -> Ranking:
    """A drug's reactions that are out of proportion and not on its label, the clearest first."""
    drug, peers = site.names.generic(drug), site.names.known_generic(within) if within else None
    with site.store.read() as connection:
        return rank_unlabelled(connection, drug, within=peers, dataset=dataset, limit=limit)


@routes.json("GET", "/reactions/{concept:name}")
def get_reaction(
    site: Shared,
    user: Viewer,
    concept: Text,
    drug: str | None = None,
    dataset: Text | None = None,
    days: Days = 90,
) -> PairReport:
    """The trend of a reaction, `group:NAME` or `situation:TAG`, with one drug or with all."""
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        report = reports.read_pair(connection, site.names, drug, concept, dataset, days, site.kept)
    for_user(user, *report.alerts)
    return report


@routes.json("GET", "/summaries/{drug:name}")
def get_summary(site: Shared, drug: str, query: Annotated[SummaryQuery, Query()]) -> Summary:
    """What people have posted about a medicine, in words that a patient can read."""
    return site.summary(drug, query)
