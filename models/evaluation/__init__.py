"""Scoring what the pipeline found against labelled posts."""
