import pytest

from sidestream.models.experiments.normalisers.datasets import Task

NAMES = {"C1": "Headache", "C2": "Weight gain", "C3": "Weight loss", "C4": "Dizziness"}
PHRASES = [
    ("pounding skull", "C1"),
    ("skull hurts", "C1"),
    ("piled on pounds", "C2"),
    ("so much heavier", "C2"),
    ("dropped two sizes", "C3"),
    ("so much lighter", "C3"),
    ("room spinning", "C4"),
    ("spinning", "C4"),
]


@pytest.fixture
def task():
    train = [(name, concept) for concept, name in NAMES.items()] + PHRASES
    return Task(train * 10, PHRASES, NAMES)


@pytest.fixture
def data(tmp_path, task):
    """Two invented folds in TwADR-L's layout. Two test phrases are seen and one is not."""
    folder = tmp_path / "data" / "twadr-l"
    folder.mkdir(parents=True)
    test = [("Skull hurts!", "C1"), ("spinning", "C2"), ("awful headaches", "C1")]
    for fold in range(2):
        for part, pairs in {"train": task.train, "validation": task.validation, "test": test}.items():
            lines = [f"{concept}\t{NAMES[concept]}\t{phrase}\n" for phrase, concept in pairs]
            (folder / f"TwADR-L.fold-{fold}.{part}.txt").write_text("".join(lines))
    return folder.parent
