"""How often sidestream's own processes collect garbage. A program that imports it is left alone."""

import gc


def collect_garbage_seldom() -> None:
    """Imports and batches make many objects and few cycles, so Python's usual pace only costs time."""
    gc.set_threshold(50_000, 20, 100)
