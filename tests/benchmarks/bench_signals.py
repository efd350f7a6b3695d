"""Spike detection on a simulated year: false alerts, what is found and how soon, and the time of a pass.

python -m tests.benchmarks.bench_signals [--seeds 101 102 103] [--plot docs/alerts-detection.svg]
"""

import argparse
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import numpy as np
from sqlalchemy import insert

from sidestream.config import Settings
from sidestream.services.signals.job import adopt_rules, detect, load_rules
from sidestream.services.signals.series import ALL_DRUGS, LOOKBACK_DAYS
from sidestream.services.store import open_store, tables
from tests.benchmarks import signal_simulation as simulation

METHODS = {"sidestream": simulation.sidestream_alarms, "EARS": simulation.ears_alarms}
BURSTS = (2, 3, 4, 6, 9, 14)  # extra people in a day, or 5/6 of this times the expected count
RAMPS = (0.5, 1, 2, 3, 5)  # extra people a day, or times the expected count, after a fortnight's climb
TARGET_BURST = 6


def plant(world, scale):
    for size in BURSTS:

        def burst(expected, size=size):
            return np.maximum(size, size * 5 / 6 * expected)

        world.plant(("burst", size), round(scale * (400 if size == TARGET_BURST else 100)), burst)
        world.plant(("burst, common pairs", size), round(scale * 50), burst, by_reports=True)
    for size in RAMPS:

        def ramp(expected, size=size):
            return world.random.poisson(np.linspace(1 / 14, 1, 14) * size * np.maximum(expected, 1))

        world.plant(("slow rise", size), round(scale * 60), ramp, length=14)
        world.plant(("slow rise, common pairs", size), round(scale * 30), ramp, length=14, by_reports=True)


def time_a_pass(world):
    """Seconds to judge the newest day from a SQLite database, loading its baselines included."""
    history = world.history()
    stream, drugs = history.streams[0], list(history.drugs)
    end = stream.volume.shape[1]
    days = {
        d: simulation.FIRST_DAY + timedelta(d - LOOKBACK_DAYS) for d in range(end - LOOKBACK_DAYS - 1, end)
    }
    cells = stream.between(min(days), end)
    shared = {"dataset": "", "source": "", "posts": 0}
    counts = [
        {**shared, **history.series[row]._asdict(), "day": days[day], "people": int(people), "serious": 0}
        for row, day, people in zip(
            stream.series[cells], stream.day[cells], stream.people[cells], strict=True
        )
    ]
    volumes = [
        {**shared, "drug": drug, "day": days[day], "people": int(stream.volume[row, day])}
        for row, drug in enumerate(drugs)
        for day in days
    ]
    assert drugs[0] == ALL_DRUGS
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Settings(db=f"sqlite:///{folder}/b.db")) as store,
    ):
        adopt_rules(store, load_rules(store))
        with store.write() as connection:
            connection.execute(insert(tables.daily_counts), counts)
            connection.execute(insert(tables.daily_volumes), volumes)
            connection.execute(insert(tables.unjudged_days), {"dataset": "", "day": days[end - 1]})
        wall, cpu = time.perf_counter(), time.process_time()
        assert detect(store)
        return time.perf_counter() - wall, time.process_time() - cpu


def summarise(results):
    waits = [delay for _, delay in results if delay is not None]
    return len(waits) / len(results), float(np.mean(waits)) if waits else float("nan")


def plot(found, false_alerts, path):
    import matplotlib

    matplotlib.use("svg")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(1, 3, figsize=(10, 3.3), layout="constrained")
    panels = (
        ("burst", BURSTS, 0, "One-day bursts found", "extra people"),
        ("slow rise", RAMPS, 0, "Slow rises found", "extra people a day by day 14"),
        ("slow rise", RAMPS, 1, "Days until a slow rise is found", "extra people a day by day 14"),
    )
    for axis, (kind, sizes, figure_number, title, label) in zip(axes, panels, strict=True):
        for method, colour in zip(METHODS, ("#1f6f8b", "#c8702a"), strict=True):
            for pairs, style in (("", "o-"), (", common pairs", "o:")):
                values = [summarise(found[method][kind + pairs, size])[figure_number] for size in sizes]
                name = (
                    f"{method}{pairs or f' ({np.mean(false_alerts[method]):.1f} false alerts a fortnight)'}"
                )
                axis.plot(sizes, values, style, color=colour, markersize=3, label=name)
        axis.set(title=title, xlabel=label, ylim=(0, 14 if figure_number else 1.03))
        axis.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()

    false_alerts, found = defaultdict(list), {method: defaultdict(list) for method in METHODS}
    for seed in arguments.seeds:
        world = simulation.World(seed, days=arguments.days)
        for method, alarms in METHODS.items():
            false_alerts[method].append(simulation.false_alerts_a_fortnight(world, alarms(world)))
        if seed == arguments.seeds[0]:
            print("a pass over 60,000 pairs: {:.2f} s ({:.2f} s of CPU)".format(*time_a_pass(world)))
        plant(world, arguments.days / 365)
        for method, alarms in METHODS.items():
            for kind, results in simulation.delays(world, alarms(world)).items():
                found[method][kind] += results

    for method in METHODS:
        each = ", ".join(f"{rate:.2f}" for rate in false_alerts[method])
        print(f"{method}: {np.mean(false_alerts[method]):.2f} false alerts a fortnight ({each})")
    print(f"\n{'planted':<24}{'size':>5}{'count':>7}" + "".join(f"{m:>12}{'delay':>7}" for m in METHODS))
    for kind, size in sorted(found["sidestream"]):
        scores = (summarise(found[method][kind, size]) for method in METHODS)
        count = len(found["sidestream"][kind, size])
        print(
            f"{kind:<24}{size:>5}{count:>7}" + "".join(f"{rate:>12.1%}{wait:>7.1f}" for rate, wait in scores)
        )
    bursts = [
        row for kind in ("burst", "burst, common pairs") for row in found["sidestream"][kind, TARGET_BURST]
    ]
    print(f"\nbursts of size {TARGET_BURST}, by the pair's expected count a day")
    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 2), (2, 5), (5, np.inf)):
        if band := [row for row in bursts if low <= row[0].expected < high]:
            print(f"  {low:g} to {high:g}: {summarise(band)[0]:.0%} of {len(band)}")
    if arguments.plot:
        plot(found, false_alerts, arguments.plot)


if __name__ == "__main__":
    main()
