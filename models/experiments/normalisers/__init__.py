"""Limsopatham and Collier's (2016) concept normalisers, and the harness that compares them.

`datasets` reads the folds, `systems` names what can be run, `runner` runs it, `results` keeps
the scores and `report` tabulates them. See docs/normaliser-paper.md.
"""
