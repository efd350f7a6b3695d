"""The shipped Prometheus, Alertmanager and Grafana files, against the real Prometheus and PostgreSQL."""

import json
import re
import shutil
import subprocess
from datetime import UTC, date, datetime, timedelta

import httpx
import psycopg
import pytest
import yaml
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.cog.plugins import register_default_plugins
from grafana_foundation_sdk.models.dashboard import Dashboard
from prometheus_client import REGISTRY
from sqlalchemy import make_url

from deploy.grafana.files import FOLDER, RULES, generated
from deploy.local import free_port
from sidestream.config import load_settings
from sidestream.services.store import Store, migrations
from sidestream.services.vocabulary.labels.status import replace_labels
from sidestream.streams import metrics
from sidestream.streams.events import Position
from tests.fakes import post
from tests.servers import eventually, missing
from tests.services.signals.scenes import CONCEPTS, Scene, listening, standing
from tests.workers import Workers, send

PROMETHEUS_RULES = [rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]
DASHBOARDS = [json.loads(path.read_text()) for path in sorted(FOLDER.glob("dashboards/*.json"))]
TARGETS = [target for board in DASHBOARDS for panel in board["panels"] for target in panel["targets"]]
RASHES = [
    "Zoloft gave me a rash",
    "I got a horrible rash from sertraline",
    "started Zoloft on Monday and it gave me a rash on my arms",
    "this rash is from my Zoloft, I'm sure of it",
    "ugh, sertraline is giving me a rash",
    "since I upped the Zoloft I have a rash all over",
    "my Zoloft caused a nasty rash, calling the doctor",
    "two weeks on sertraline and now I have a skin rash",
    "thanks for the rash, Zoloft",
    "had to stop Zoloft because it gave me a bad rash",
]


def run(program, *arguments):
    if not shutil.which(program):
        missing(program)
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def provisioned(kind):
    content = yaml.safe_load((FOLDER / f"provisioning/{kind}/sidestream.yml").read_text())
    assert content["apiVersion"] == 1
    return content


@pytest.fixture
def database(postgres_url, monkeypatch):
    monkeypatch.setenv("SIDESTREAM_DB", postgres_url)
    with Store(load_settings()) as store:
        with store.write() as connection:
            migrations.upgrade(connection)
        yield store


def test_every_rule_has_a_promtool_test_and_a_section_in_the_runbook():
    tests = RULES.with_name("rules.test.yml")
    run("promtool", "check", "config", RULES.with_name("prometheus.yml"))
    run("promtool", "test", "rules", tests)
    checks = [
        check for case in yaml.safe_load(tests.read_text())["tests"] for check in case["alert_rule_test"]
    ]
    names = {rule["alert"] for rule in PROMETHEUS_RULES}
    assert {check["alertname"] for check in checks if "exp_alerts" in check} == names
    assert names <= set(re.findall(r"^### (\w+)$", (FOLDER.parents[1] / "docs/runbook.md").read_text(), re.M))


def test_safety_alerts_go_to_the_reviewers_alone():
    config = f"--config.file={RULES.with_name('alertmanager.yml')}"
    for rule in PROMETHEUS_RULES:
        labels = [f"{name}={value}" for name, value in rule["labels"].items()]
        receiver = "reviewers" if rule["alert"] in ("ConceptSpike", "SeriousEvent") else "on-call"
        assert run("amtool", "config", "routes", "test", config, *labels).split() == [receiver]


def test_rules_panels_and_the_runbook_match_the_catalogue():
    served = {family.name + "_total" * (family.type == "counter") for family in REGISTRY.collect()}
    scraped = {metric.name for metric in vars(metrics).values() if isinstance(metric, metrics.Scraped)}
    catalogue = {name for name in served | scraped if name.startswith("sidestream_")}
    queries = " ".join(query.get("expr", "") for query in [*PROMETHEUS_RULES, *TARGETS])
    assert {name.removesuffix("_bucket") for name in re.findall(r"sidestream_\w+", queries)} <= catalogue
    runbook = (FOLDER.parents[1] / "docs/runbook.md").read_text()
    assert set(re.findall(r"^\| `(sidestream_\w+)", runbook, re.M)) == catalogue


def test_the_committed_grafana_files_are_the_generated_ones():
    assert {name: (FOLDER / name).read_text() for name in generated()} == generated()


def test_the_grafana_files_have_the_documented_fields():
    sources = provisioned("datasources")["datasources"]
    assert all({"name", "type", "uid", "url", "access"} <= source.keys() for source in sources)
    uids = {source["uid"] for source in sources}
    (provider,) = provisioned("dashboards")["providers"]
    assert provider["name"] and provider["type"] == "file" and provider["options"]["path"]

    alerting = provisioned("alerting")
    for group in alerting["groups"]:
        assert group["name"] and group["folder"] and re.fullmatch(r"\d+m", group["interval"])
        for rule in group["rules"]:
            assert re.fullmatch(r"[\w-]{1,40}", rule["uid"]) and rule["title"] and rule["for"]
            assert rule["condition"] in [step["refId"] for step in rule["data"]]
            for step in rule["data"]:
                assert (
                    step["datasourceUid"] in {*uids, "__expr__"} and step["model"]["refId"] == step["refId"]
                )
                assert step["relativeTimeRange"]["from"] > step["relativeTimeRange"]["to"]
    assert alerting.keys() == {"apiVersion", "groups"}  # nothing is forwarded to Alertmanager
    assert "ConceptSpike" in {rule["title"] for group in alerting["groups"] for rule in group["rules"]}

    register_default_plugins()
    assert {target["datasource"]["uid"] for target in TARGETS} == uids
    for board in DASHBOARDS:
        parsed = json.loads(JSONEncoder().encode(Dashboard.from_json(board)))
        assert [panel["title"] for panel in parsed["panels"]] == [panel["title"] for panel in board["panels"]]
        assert all(panel["gridPos"]["x"] + panel["gridPos"]["w"] <= 24 for panel in board["panels"])


def test_grafanas_role_runs_every_sql_query_and_reads_no_post(database, postgres_url):
    scene = Scene().usual(range(45))
    scene.add(40, "sertraline", "Rash", people=8)
    scene.play(database)
    with database.write() as connection:
        replace_labels(connection, "own", date(2026, 1, 1), {("sertraline", CONCEPTS["Nausea"])})
    for _ in range(2):
        run("psql", postgres_url, "-v", "password=it's secret", "-f", FOLDER / "role.sql")

    queries = [target["rawSql"] for target in TARGETS if "rawSql" in target]
    queries += [choice["query"] for board in DASHBOARDS for choice in board["templating"].get("list", ())]
    with psycopg.connect(str(make_url(postgres_url).set(username="grafana")), autocommit=True) as grafana:
        for drug in ("sertraline", "all drugs"):
            macros = {
                "${drug:sqlstring}": f"'{drug}'",
                "${concept:sqlstring}": f"'{CONCEPTS['Rash']}'",
                "$__timeFrom()": "'2026-01-01T09:30:00Z'",
                "$__timeTo()": "'2026-04-01T09:30:00Z'",
            }
            for query in queries:
                for macro, value in macros.items():
                    query = query.replace(macro, value)
                assert grafana.execute(query).fetchall(), query
        grafana.execute("SET default_transaction_read_only = off")
        refused = ["posts", "findings", "dead_letters", "alert_posts", "alerts"]
        for statement in [*(f"SELECT * FROM {table}" for table in refused), "DELETE FROM daily_counts"]:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                grafana.execute(statement)


def test_a_spike_goes_from_kafka_to_the_reviewers_webhook(kafka, database, monitoring, tmp_path):
    now, address = datetime.now(UTC), f"127.0.0.1:{free_port()}"
    ordinary = [
        post(
            n, f"picked up my Zoloft at pharmacy {n}", author=f"a{n}", created_at=now - timedelta(hours=6 * n)
        )
        for n in range(4, 130)
    ]
    burst = [post(f"r{n}", text, author=f"r{n}", created_at=now) for n, text in enumerate(RASHES)]
    send([*ordinary, *burst, Position(source="bluesky", at=now)])
    workers = Workers(tmp_path)
    with listening() as reviewers:
        try:
            workers.start(SIDESTREAM_METRICS_PORT=address.partition(":")[2])
            prometheus, _ = monitoring({"worker": [address]}, webhook=reviewers.url)
            workers.until(lambda: reviewers.calls)
            (alert,) = standing(database)
            ((_, call),) = reviewers.calls
            (fired,) = call["alerts"]
            assert (call["receiver"], fired["labels"]["alertname"]) == ("reviewers", "ConceptSpike")
            assert (fired["labels"]["drug"], fired["labels"]["concept"]) == ("sertraline", "Rash")
            assert fired["annotations"]["evidence"] == f"http://127.0.0.1:8000/alerts/{alert.id}"

            # With a real worker's series at hand, every panel has data and every rule is sound.
            for expression in (target["expr"] for target in TARGETS if "expr" in target):
                eventually(lambda expression=expression: prometheus.query(expression), patience_s=60)
            groups = httpx.get(f"{prometheus.url}/api/v1/rules", trust_env=False).json()["data"]["groups"]
            assert {rule["health"] for group in groups for rule in group["rules"]} == {"ok"}
            in_grafana = [rule for group in provisioned("alerting")["groups"] for rule in group["rules"]]
            firing = [
                rule["title"] for rule in in_grafana if prometheus.query(rule["data"][0]["model"]["expr"])
            ]
            assert firing == ["ConceptSpike"]
        finally:
            workers.close()
