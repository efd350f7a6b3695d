-- Grafana's role reads counts and alerts, and no post, author or reviewer's note. After `sidestream db upgrade`:
--   psql DATABASE_URL -v password=SECRET -f deploy/grafana/role.sql
-- It is safe to run again, which also changes the password.
\set ON_ERROR_STOP on
SELECT 'CREATE ROLE grafana' WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'grafana') \gexec
ALTER ROLE grafana LOGIN PASSWORD :'password';
ALTER ROLE grafana SET default_transaction_read_only = on;
ALTER ROLE grafana SET statement_timeout = '30s';
GRANT SELECT ON daily_counts, daily_volumes, drug_totals, pair_totals TO grafana;
GRANT SELECT ON label_drugs, label_relations TO grafana;
GRANT SELECT (drug, concept_id) ON label_effects TO grafana;
GRANT SELECT (
    id, kind, dataset, drug, concept_id, concept, started_at, last_at, observed, expected, strength,
    one_thread, withdrawn, review
) ON alerts TO grafana;
