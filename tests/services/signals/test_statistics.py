import numpy as np
import pytest
from scipy import stats

from sidestream.services.figures.totals import top_concepts, top_drugs, top_pairs
from sidestream.services.signals.disproportionality import measure, read_disproportionality
from sidestream.services.signals.significance import Comparison, strength
from sidestream.services.store.tables import pair_totals
from tests.benchmarks import signal_simulation as simulation
from tests.fakes import rows
from tests.services.signals.scenes import CONCEPTS, Scene

STORY = "Day three on Zoloft and I woke up with a terrible itchy rash all over both of my arms"


@pytest.mark.parametrize(
    ("k", "n", "a", "b"), [(4, 5, 0.5, 60), (9, 9, 2, 3), (30, 5000, 3, 2000), (900, 4000, 40, 360)]
)
def test_strength_is_the_beta_binomial_tail(k, n, a, b):
    comparison = Comparison(*np.array([[k], [n], [n * a / (a + b)], [n * n * stats.beta.var(a, b)]]))
    tail = stats.betabinom.pmf(np.arange(k, n + 1), n, a, b).sum()
    assert strength(comparison)[0] == pytest.approx(-np.log10(tail), abs=1e-3)


def test_a_small_simulation_has_few_false_alerts_and_finds_its_bursts():
    world = simulation.World(7, drugs=30, concepts=60, days=100, posts_a_day=500)
    assert simulation.false_alerts_a_fortnight(world, simulation.sidestream_alarms(world)) <= 1
    world.plant("burst", 40, lambda expected: np.maximum(6, 5 * expected))
    found = simulation.delays(world, simulation.sidestream_alarms(world))["burst"]
    assert sum(delay == 0 for _, delay in found) >= 36


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        (STORY, f"RT @ada: {STORY.upper()}!! https://example.org/1", 1),
        (STORY, f"so scary. {STORY} please share", 1),
        (STORY, STORY.replace("terrible", "horrible").replace("three", "four"), 1),
        (STORY, f"Look at what this poor woman has just posted, everyone: {STORY}", 1),
        ("Zoloft gave me a rash", "Zoloft gave me a rash #meds #ugh 17", 1),
        ("Zoloft gave me a rash", "Zoloft gave my son a rash", 2),
        ("Zoloft gave me a rash on my arms", "Zoloft gave me a rash on my legs", 2),
        (STORY, "Day ten on Zoloft and I have a red itchy rash all over my neck, calling the doctor", 2),
    ],
)
def test_copies_collapse_and_similar_words_do_not(lite, first, second, people):
    scene = Scene()
    for text in (first, second):
        scene.add(0, "sertraline", "Rash", text=text, author=None)
        scene.play(lite)
    assert ("sertraline", "Rash", people) in rows(lite, pair_totals, "drug", "concept", "people")


def test_disproportionality_agrees_with_vigipy():
    vigipy = pytest.importorskip("vigipy")
    import pandas

    counts = np.random.default_rng(0).integers(3, 200, (5, 6))
    cells = [{"name": f"d{d}", "AE": f"c{c}", "count": counts[d, c]} for d, c in np.ndindex(counts.shape)]
    container = vigipy.convert(pandas.DataFrame(cells))

    def ours(row):
        drug, concept = int(row["Product"][1:]), int(row["Adverse Event"][1:])
        a = int(counts[drug, concept])
        b, c = int(counts[drug].sum()) - a, int(counts[:, concept].sum()) - a
        return measure(a, b, c, int(counts.sum()) - a - b - c)

    for name, method in (("PRR", vigipy.prr), ("ROR", vigipy.ror)):
        theirs = method(container).all_signals.to_dict("records")
        assert len(theirs) == counts.size
        for row in theirs:
            estimate = getattr(ours(row), name.lower())
            expected = row[name], row["CI Lower"], row["CI Upper"]
            assert (estimate.value, estimate.low, estimate.high) == pytest.approx(expected, rel=1e-4)
    theirs = vigipy.bcpnn(container).all_signals.to_dict("records")
    assert [ours(row).ic.low for row in theirs] == pytest.approx(
        [row["quantile"] for row in theirs], abs=1e-5
    )


@pytest.mark.parametrize(
    "table", [(2, 50, 50, 900), (0, 0, 0, 0), (40, 60, 0, 0), (9, 0, 4, 70), (9, 5, 0, 70)]
)
def test_tiny_cells_are_too_little_data(table):
    result = measure(*table)
    assert (result.prr, result.ror, result.note) == (None, None, "too little data")


def test_totals_and_tables_count_people(store):
    scene = Scene()
    scene.add(0, "sertraline", "Rash", people=5)
    scene.add(0, "sertraline", "Rash", people=4, author="loud")
    scene.add(1, "sertraline", "Nausea", people=2)
    scene.add(1, "metformin", "Rash")
    scene.add(2, "metformin", "Nausea", people=7, dataset="forum")
    scene.play(store)
    pair = "sertraline", CONCEPTS["Rash"]
    with store.read() as connection:
        assert read_disproportionality(connection, [pair]) == {pair: measure(6, 2, 1, 7)}
        assert connection.execute(top_drugs("")).all() == [("sertraline", 11, 8), ("metformin", 1, 1)]
        assert [(row.concept, row.people) for row in connection.execute(top_concepts())] == [
            ("Nausea", 9),
            ("Rash", 7),
        ]
        first = connection.execute(top_pairs(drug="sertraline")).first()
    assert (first.concept, first.posts, first.people, first.label) == ("Rash", 9, 6, "unknown")
