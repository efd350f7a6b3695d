"""All-time totals, as queries to narrow with `where`, `limit` and `offset`. They never read the posts."""

from typing import Any

from sqlalchemy import Column, Integer, Label, Select, Table, cast, func, select

from ..signals.series import ALL_DRUGS
from ..store.tables import drug_totals, pair_totals
from ..vocabulary.labels.status import GROUP_PREFIX, label_status


def top_drugs(dataset: str | None = None) -> Select[*tuple[Any, ...]]:
    """`drug`, `posts` and `people`, most posts first. No `dataset` means all of them."""
    total = drug_totals.c
    posts = _sum(total.posts)
    query = select(total.drug, posts, _sum(total.people)).where(total.drug != ALL_DRUGS)
    return _within(query, drug_totals, dataset).group_by(total.drug).order_by(posts.desc(), total.drug)


def top_pairs(dataset: str | None = None, drug: str | None = None) -> Select[*tuple[Any, ...]]:
    """`drug`, `concept_id`, `concept`, `posts`, `people`, `serious` posts and `label`, most people first."""
    total = pair_totals.c
    label = label_status(total.drug, total.concept_id).label("label")
    query = _reactions(dataset).add_columns(total.drug, label).group_by(total.drug).order_by(total.drug)
    return query.where(total.drug == drug if drug else total.drug != ALL_DRUGS)


def top_concepts(dataset: str | None = None) -> Select[*tuple[Any, ...]]:
    """`concept_id`, `concept`, `posts`, `people` and `serious` posts across all drugs, most people first."""
    return _reactions(dataset).where(pair_totals.c.drug == ALL_DRUGS)


def _reactions(dataset: str | None) -> Select[*tuple[Any, ...]]:
    total = pair_totals.c
    posts, people = _sum(total.posts), _sum(total.people)
    query = (
        select(total.concept_id, func.min(total.concept).label("concept"), posts, people, _sum(total.serious))
        .where(~total.concept_id.startswith(GROUP_PREFIX))
        .group_by(total.concept_id)
        .order_by(people.desc(), posts.desc(), total.concept_id)
    )
    return _within(query, pair_totals, dataset)


def _sum(column: Column[int]) -> Label[int]:
    return cast(func.sum(column), Integer).label(column.name)


def _within(query: Select[*tuple[Any, ...]], table: Table, dataset: str | None) -> Select[*tuple[Any, ...]]:
    return query if dataset is None else query.where(table.c.dataset == dataset)
