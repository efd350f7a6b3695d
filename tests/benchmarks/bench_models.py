"""Where a post's time goes on one core, and how near the networks come to the processor's matrix rate.

With a CUDA card it also measures the models there.
"""

import random
import time
from collections import Counter
from itertools import islice

import numpy as np

from sidestream.config import Settings
from sidestream.models import Post
from sidestream.models.bundle import model_folder
from sidestream.models.networks.devices import choose_device
from sidestream.models.networks.graph import Graph
from sidestream.models.networks.pieces import WIDTH
from sidestream.models.networks.weights import Weights, load_weights, quantise
from sidestream.models.normaliser import Normaliser
from sidestream.streams.drug_filter import DrugFilter
from sidestream.streams.pipeline import load_stages, process
from tests.benchmarks.measuring import both_kinds

SETTINGS = Settings(device="cpu")


class Timed:
    """Stands in for an engine, and adds up its time and its multiply-adds."""

    def __init__(self, engine, file):
        self.engine, self.seconds, self.products, self.rows = engine, 0.0, 0, 0
        matrices = {
            name: array.size
            for name, array in load_weights(file).arrays.items()
            if array.dtype == np.int8 and name != "table"
        }
        self.per_row = sum(
            size
            for name, size in matrices.items()
            if name.startswith(("blend", "concepts", "encoder.summary"))
        )
        self.per_piece = sum(matrices.values()) - self.per_row

    def __call__(self, rows):
        started = time.perf_counter()
        result = self.engine(rows)
        self.seconds += time.perf_counter() - started
        self.rows += len(rows)
        self.products += sum(len(row) * self.per_piece + self.per_row for row in rows)
        return result


def matrix_rate():
    """Multiply-adds a second in one large int8 product, through the same runtime."""
    matrix, scale = quantise(np.random.default_rng(0).normal(size=(4 * WIDTH, WIDTH)).astype(np.float32))
    graph = Graph(Weights({"test.weight": matrix, "test.weight.scale": scale}, ""))
    session = graph.session([graph.linear(graph.standardise("vectors", WIDTH), "test")], 1)
    inputs = {"vectors": np.ones((1, 512, WIDTH), np.float32), "mask": np.ones((1, 512, 1), np.float32)}
    started = time.perf_counter()
    for _ in range(100):
        session.run(None, inputs)
    return 100 * 512 * matrix.size / (time.perf_counter() - started)


def stages_on(posts, settings=SETTINGS):
    stages, drugs, seconds = load_stages(settings), DrugFilter(SETTINGS.watchlist), Counter()
    tagger, normaliser = stages["spans"].tagger, stages["normaliser"].normaliser
    tagger.small = Timed(tagger.small, model_folder("spans") / "small.safetensors")
    tagger.large = Timed(tagger.large, model_folder("spans") / "large.safetensors")
    normaliser.engine = Timed(normaliser.engine, model_folder("normaliser") / "weights.safetensors")
    for start in range(0, len(posts), SETTINGS.batch_size):
        started = time.perf_counter()
        documents = list(map(drugs.read, posts[start : start + SETTINGS.batch_size]))
        seconds["drugs"] += time.perf_counter() - started
        seconds.update(process(stages, documents).seconds)
    for name, spent in seconds.items():
        print(f"{name:<22}{spent / len(posts) * 1e6:>6.0f} µs a post{spent / seconds.total():>6.0%}")
    peak = matrix_rate()
    print(f"int8 matrix rate: {peak / 1e9:.0f} billion multiply-adds a second")
    for name, timed in (
        ("span CNN", tagger.small),
        ("MiniLM", tagger.large),
        ("normaliser", normaliser.engine),
    ):
        print(
            f"  {name:<20}{timed.seconds / len(posts) * 1e6:>6.0f} µs a post, "
            f"{timed.rows / len(posts):.2f} rows a post, "
            f"{timed.products / timed.seconds / peak:.0%} of the matrix rate"
        )


def phrases_a_second(texts, **settings):
    rng = random.Random(0)
    runs = (words[at : at + rng.randint(1, 5)] for words in map(str.split, texts) for at in range(len(words)))
    phrases = list(islice(dict.fromkeys(map(" ".join, runs)), 40_000))
    normaliser = Normaliser(Settings(**settings))
    started = time.perf_counter()
    for start in range(0, len(phrases), 4096):
        normaliser.normalise(phrases[start : start + 4096])
    rate = len(phrases) / (time.perf_counter() - started)
    print(f"normaliser, {settings}: {rate:,.0f} distinct phrases a second")


if __name__ == "__main__":
    kinds = both_kinds()
    for kind, records in kinds.items():
        posts = [
            Post(id="", text=r["text"], drug=r.get("drug"), condition=r.get("condition")) for r in records
        ]
        for device in dict.fromkeys(("cpu", choose_device("auto"))):
            print(f"{kind} on {device}")
            stages_on(posts, Settings(device=device))
    tweets = [tweet["text"] for tweet in kinds["tweets"]]
    phrases_a_second(tweets, device="cpu", threads=1)
    phrases_a_second(tweets, device="cpu", threads=2)
    if choose_device("auto") == "cuda":
        phrases_a_second(tweets, device="cuda")
