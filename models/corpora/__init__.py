"""Readers for labelled text: the public corpora, the project's own examples and a team's exports."""
