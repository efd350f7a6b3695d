"""Concepts, twins, groups, product labels and the names that people type."""
