"""The counts that pages, alerts, summaries and reports share."""
