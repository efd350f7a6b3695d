"""The two dashboards."""

from typing import Any

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.cog.builder import Builder
from grafana_foundation_sdk.cog.runtime import UnknownDataquery
from grafana_foundation_sdk.models.common import DataSourceRef
from grafana_foundation_sdk.models.dashboard import VariableRefresh

PROMETHEUS = DataSourceRef(type_val="prometheus", uid="sidestream-prometheus")
POSTGRES = DataSourceRef(type_val="grafana-postgresql-datasource", uid="sidestream-postgres")

# `sqlstring` makes Grafana quote a variable's value. An empty drug is the count across all drugs.
_DRUG = "CASE ${drug:sqlstring} WHEN 'all drugs' THEN '' ELSE ${drug:sqlstring} END"
_OPEN = "NOT withdrawn AND review = 'open'"
_DAY = "day::timestamp AT TIME ZONE 'UTC'"
_IN_RANGE = "day BETWEEN $__timeFrom()::date AND $__timeTo()::date"
_REACTION = "concept_id !~ '^(group|situation):'"


class _Sql(Builder[Any]):
    """The SDK has no builder for PostgreSQL's queries."""

    def __init__(self, sql: str, shape: str) -> None:
        self._query = {"refId": "A", "rawSql": " ".join(sql.split()), "format": shape}

    def build(self) -> UnknownDataquery:
        return UnknownDataquery(
            {**self._query, "datasource": POSTGRES, "editorMode": "code", "rawQuery": True}
        )


def _counts(kind: Any, title: str, sql: str, width: int, height: int = 9) -> Any:
    shape = "time_series" if kind is timeseries else "table"
    panel = kind.Panel().title(title).datasource(POSTGRES).with_target(_Sql(sql, shape))
    return panel.span(width).height(height)


def _metric(title: str, expression: str, legend: str, unit: str) -> timeseries.Panel:
    query = prometheus.Dataquery().ref_id("A").datasource(PROMETHEUS).expr(expression).legend_format(legend)
    panel = timeseries.Panel().title(title).datasource(PROMETHEUS).with_target(query.range())
    return panel.unit(unit).min(0).span(8).height(8)


def _choice(name: str, sql: str) -> dashboard.QueryVariable:
    variable = dashboard.QueryVariable(name).label(name.title()).datasource(POSTGRES)
    return variable.query(" ".join(sql.split())).refresh(VariableRefresh.ON_DASHBOARD_LOAD)


def _board(title: str, uid: str, since: str, refresh: str, panels: list[Any]) -> dashboard.Dashboard:
    board = dashboard.Dashboard(title).uid(uid).tags(["sidestream"]).timezone("utc")
    for number, panel in enumerate(panels, 1):
        board.with_panel(panel.id(number))
    return board.time(since, "now").refresh(refresh)


def drug_safety() -> dashboard.Dashboard:
    drugs = """
        SELECT coalesce(nullif(drug, ''), 'all drugs') FROM drug_totals
        GROUP BY drug ORDER BY sum(posts) DESC, drug"""
    concepts = f"""
        SELECT min(concept) AS __text, concept_id AS __value FROM pair_totals WHERE drug = {_DRUG}
        GROUP BY concept_id ORDER BY sum(people) DESC"""
    volume = f"""
        SELECT {_DAY} AS time, sum(people) AS people FROM daily_volumes
        WHERE drug = {_DRUG} AND {_IN_RANGE} GROUP BY day ORDER BY day"""
    # The days come from the volumes, so that a day without a report is a zero and a gap stays a gap.
    trend = f"""
        SELECT {_DAY} AS time, coalesce(sum(reported.people), 0) AS people
        FROM daily_volumes LEFT JOIN (SELECT * FROM daily_counts WHERE concept_id = ${{concept:sqlstring}})
        AS reported USING (dataset, day, source, drug)
        WHERE drug = {_DRUG} AND {_IN_RANGE} GROUP BY day ORDER BY day"""
    commonest = f"""
        SELECT {_DAY} AS time, concept AS metric, sum(daily_counts.people) AS people FROM daily_counts JOIN (
            SELECT concept_id, min(concept) AS concept FROM pair_totals WHERE drug = {_DRUG} AND {_REACTION}
            GROUP BY concept_id ORDER BY sum(people) DESC LIMIT 6
        ) AS commonest USING (concept_id)
        JOIN daily_volumes USING (dataset, day, source, drug)
        WHERE drug = {_DRUG} AND {_IN_RANGE} GROUP BY day, concept ORDER BY day"""
    spikes = f"""
        SELECT coalesce(nullif(drug, ''), 'all drugs') AS drug, concept, started_at AS since, observed,
            expected, strength, one_thread AS "one thread", id
        FROM alerts WHERE kind = 'spike' AND {_OPEN} ORDER BY last_at DESC LIMIT 100"""
    unlabelled = f"""
        SELECT drug, min(concept) AS concept, sum(people - shared) AS people, sum(serious) AS serious
        FROM pair_totals AS pair WHERE {_REACTION} AND drug IN (SELECT drug FROM label_drugs) AND NOT EXISTS (
            SELECT FROM label_effects WHERE drug = pair.drug AND concept_id = pair.concept_id
        ) AND NOT EXISTS (
            SELECT FROM label_relations AS near JOIN label_effects AS own ON own.concept_id = listed_id
            WHERE near.concept_id = pair.concept_id AND drug = pair.drug
        ) GROUP BY drug, concept_id ORDER BY people DESC LIMIT 50"""
    open_alerts = f"""
        SELECT count(*) FILTER (WHERE kind = 'spike') AS spikes,
            count(*) FILTER (WHERE kind = 'serious') AS "serious reports"
        FROM alerts WHERE {_OPEN}"""
    panels = [
        _counts(stat, "Open alerts", open_alerts, 6).reduce_options(
            common.ReduceDataOptions().calcs(["last"])
        ),
        _counts(table, "Open spikes", spikes, 18),
        _counts(timeseries, "People reporting ${concept:text} with $drug", trend, 12).min(0),
        _counts(timeseries, "People posting about $drug", volume, 12).min(0),
        _counts(timeseries, "Commonest reactions with $drug", commonest, 12).min(0),
        _counts(table, "Top unlabelled pairs", unlabelled, 12).description(
            "Needs `sidestream vocab import`."
        ),
    ]
    board = _board("Drug safety", "sidestream-safety", "now-90d", "5m", panels)
    return board.with_variable(_choice("drug", drugs)).with_variable(_choice("concept", concepts))


def pipeline_health() -> dashboard.Dashboard:
    def slowest(histogram: str, labels: str = "le") -> str:
        return f"histogram_quantile(0.95, sum by ({labels}) (rate(sidestream_{histogram}_bucket[5m])))"

    reactions = "sum(rate(sidestream_reactions_total{}[1h]))"
    abstained = reactions.format('{result="abstained"}') + " / " + reactions.format("")
    dead_letters = 'sum(increase(sidestream_posts_total{outcome="dead_lettered"}[15m]))'
    silence = "time() - max by (source) (sidestream_source_last_event_timestamp_seconds)"
    idle = "time() - (sidestream_last_batch_timestamp_seconds > 0)"
    panels = [
        _metric(
            "Posts by outcome", "sum by (outcome) (rate(sidestream_posts_total[5m]))", "{{outcome}}", "cps"
        ),
        _metric("End-to-end delay, 95th percentile", slowest("delay_seconds"), "delay", "s"),
        _metric("Time for a batch, 95th percentile", slowest("stage_seconds", "le, stage"), "{{stage}}", "s"),
        _metric("Lag", "max by (topic) (sidestream_kafka_lag_messages)", "{{topic}}", "short"),
        _metric("Since the last batch", idle, "{{instance}}", "s"),
        _metric("Since a source's last sign of life", silence, "{{source}}", "s"),
        _metric("Dead letters in 15 minutes", dead_letters, "dead letters", "short"),
        _metric("Reactions left uncoded, a sign of drift", abstained, "abstained", "percentunit"),
        _metric("Time for a detection pass, 95th percentile", slowest("detection_seconds"), "pass", "s"),
    ]
    return _board("Pipeline health", "sidestream-health", "now-6h", "30s", panels)
