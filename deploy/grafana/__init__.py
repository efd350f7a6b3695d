"""Grafana's provisioning files and dashboards. `python -m deploy.grafana` writes them."""
