"""Training both taggers: MiniLM on the labelled posts, then the CNN on those and on MiniLM's answers."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ...corpora.labelled import LabelledPost
from ...labelling.keywords import RARE
from ...networks.fitting import (
    Run,
    batches_of_few_shapes,
    fit,
    half_precision,
    pad_roundly,
    remembered,
    report,
)
from ...networks.graph import LAYERS
from ...networks.layers import ConvEncoder, TransformerEncoder, arrays_of, standardise
from ...networks.pieces import WIDTH, Pieces
from ...networks.pretrained import pretrained_encoder
from ...networks.weights import Floats
from ...records import CRITERIA, TAGS
from ..description import Shape
from ..engines import Engine
from ..network import TaggerNetwork
from ..outputs import CLASSES, COLUMNS, HOLDS_REPORT, REPORTED, ROLE, SERIOUS, SIGN
from ..windows import ANY_DRUG, NO_DRUG, Windower
from ..words import Splitter
from .losses import SOFTENING, loss_of
from .material import Material
from .showing import Shower
from .targets import Example, examples_of

SMALL, LARGE, ROOM = Shape(160, (1, 2, 4, 8, 12, 1), informed=2), Shape(layers=LAYERS), 232
_OWN_VECTORS = 254
_READ_AT_ONCE = 5_000
_FORGET_DRUG = 0.3  # how often a drug loses its own vector, so that unseen drugs read as well

# How often a post is drawn in an epoch: with a report or a sign of a rare kind, and without.
_SHARES = {
    "extra": (1.0, 0.7),
    "real": (1.0, 0.7),
    "later": (1.0, 1.0),
    "written": (1.5, 1.5),
    "invented": (0.35, 0.35),
    "webmd": (1.5, 1.5),
    "smm4h": (2.0, 0.25),
    "smm4h_posts": (0.0, 0.15),
    "cadec": (0.25, 0.25),
    "short": (1.0, 1.0),
    "contrasts": (1.5, 1.5),
    "situations": (1.0, 1.0),
}
# MiniLM learns in two rounds, whose weights multiply those shares. The second adds the sources that were
# drawn or written where the first went wrong, and saves time on long posts.
_FIRST_ROUND = {"short": 0.0, "contrasts": 0.0, "situations": 0.0}
_SECOND_ROUND = {"real": 0.35, "later": 0.35, "cadec": 0.35, "invented": 0.7, "written": 0.7}
# The CNN closes with a short round in which the few reviews that people labelled are not drowned out.
_CLOSING_ROUND = {"webmd": 8.0, "cadec": 2.0, "real": 0.5, "later": 0.5, "situations": 0.3, "invented": 0.5}
_HALVED = ("real", "later", "situations")


class Trainable(nn.Module):
    """A tagger with its input. A CNN learns a projection of the frozen table, and corrections to it."""

    def __init__(self, encoder: ConvEncoder | TransformerEncoder, width: int, table: Tensor) -> None:
        super().__init__()
        self.tagger = TaggerNetwork(encoder, nn.Linear(width, COLUMNS), _OWN_VECTORS + 2, width)
        self.tagger.head.bias.data[SIGN] = -6  # signs are rare, and starting there spares the first steps
        self._table, self.project = table, None
        if isinstance(encoder, ConvEncoder):
            self._table, self.project, encoder.project = standardise(table), encoder.project, None
            self.corrections = nn.Embedding.from_pretrained(torch.zeros(len(table), width), freeze=False)

    def vectors(self, ids: Tensor) -> Tensor:
        return self.project(self._table[ids]) + self.corrections(ids) if self.project else self._table[ids]

    def forward(self, rows: Tensor) -> Tensor:
        with half_precision(rows.device.type):
            logits: Tensor = self.tagger(self.vectors(rows[..., 0]), rows)
        return logits.float()

    def arrays(self) -> dict[str, Floats]:
        """What is saved. A CNN's projection and corrections fold into one table."""
        with torch.no_grad():
            every = torch.arange(len(self._table), device=self._table.device)
            return arrays_of(self.tagger) | (
                {"table": self.vectors(every).cpu().numpy()} if self.project else {}
            )


class Trainer:
    def __init__(self, material: Material, pieces: Pieces, run: Run) -> None:
        self.material, self.run, self.shower = material, run, Shower()
        first = [
            post for name, posts in material.labelled.items() if name in ("real", "smm4h") for post in posts
        ]
        counts = Counter(
            name
            for document in map(self.shower.plainly, first)
            for name in dict.fromkeys([document.assumed_drug, *(drug.name for drug in document.drugs)])
            if name
        )
        self.drugs = sorted(name for name, _ in counts.most_common(_OWN_VECTORS))
        self._split, self._window = Splitter(pieces), Windower(pieces, self.drugs, ROOM)
        self._table = torch.from_numpy(pieces.table()).to(run.device)
        self._unknown = pieces.ids["[MASK]"]
        self._identity = self.drugs, run.effort, repr(material.labelled)

    def train_large(self, epochs: int = 3) -> Trainable:
        torch.manual_seed(self.run.seed)
        network = Trainable(pretrained_encoder(), WIDTH, self._table).to(self.run.device)
        self._round("large-tagger", network, _FIRST_ROUND, epochs, pace=1.0)
        self._round("large-tagger-again", network, _SECOND_ROUND, epochs * 2 // 3, pace=0.6)
        return network

    def _round(
        self, name: str, network: Trainable, weights: Mapping[str, float], epochs: int, pace: float
    ) -> None:
        fit(
            name,
            network,
            lambda epoch, rng: _batches(self.labelled(rng, epoch % 2, weights), 1200, rng),
            lambda batch: self._loss(network, batch, masking=0.02),
            epochs=self.run.epochs(epochs),
            rate=lambda parameter: pace * _large_rate(parameter),
            run=self.run,
            checkpoint=self.run.checkpoint(name, self._identity, epochs),
        )

    def train_small(self, answers: list[Example], epochs: int = 5) -> Trainable:
        torch.manual_seed(self.run.seed)
        encoder = ConvEncoder(SMALL.width, SMALL.dilations, SMALL.informed, dropout=0.05)
        network = Trainable(encoder, SMALL.width, self._table).to(self.run.device)
        shares = list(map(_answer_share, answers))

        def learn(name: str, weights: Mapping[str, float], part: float, epochs: int, rate: float) -> None:
            def batches(_epoch: int, rng: random.Random) -> list[list[Example]]:
                drawn = [a for a, share in zip(answers, shares, strict=True) if rng.random() < part * share]
                mixed = _batches(self.labelled(rng, weights=weights), 3000, rng) + _batches(drawn, 3000, rng)
                return rng.sample(mixed, len(mixed))

            fit(
                name,
                network,
                batches,
                lambda batch: self._loss(network, batch, masking=0.0 if batch[0].from_teacher else 0.06),
                epochs=self.run.epochs(epochs),
                rate=lambda _: rate,
                run=self.run,
                checkpoint=self.run.checkpoint(name, self._identity, len(answers), epochs),
            )

        learn("small-tagger", {}, 1.0, epochs, 3e-3)
        learn("small-tagger-again", _CLOSING_ROUND, 0.2, 1, 6e-4)
        return network

    def labelled(
        self, rng: random.Random, half: int | None = None, weights: Mapping[str, float] = {}
    ) -> list[Example]:
        """One epoch's examples: each post appears its share of times, on average.

        With `half`, 0 or 1, only that half of the ordinary real posts is drawn, to save MiniLM's time.
        """
        posts = [
            post
            for source, posts in self.material.labelled.items()
            if (weight := weights.get(source, 1.0))
            for number, post in enumerate(posts)
            if half in (None, number % 2) or source not in _HALVED or _is_rare(post)
            for _ in range(int(weight * _SHARES[source][not (post.reported or post.signs)] + rng.random()))
        ]
        documents = [self.shower.varied(post, rng) for post in posts]
        words = self._split(documents)
        return examples_of(posts, documents, words, self._window(documents, words))

    def answers(self, teacher: Engine, posts: Sequence[LabelledPost]) -> list[Example]:
        """The teacher's chances for each post, kept in parts so that an interrupted run loses little."""
        examples: list[Example] = []
        rng = random.Random(self.run.seed)
        for at in range(0, len(posts), _READ_AT_ONCE):
            report(f"small-tagger: the teacher has read {at:,} of {len(posts):,} posts")
            examples += self._answer(teacher, posts[at : at + _READ_AT_ONCE], rng)
        return examples

    def _answer(self, teacher: Engine, posts: Sequence[LabelledPost], rng: random.Random) -> list[Example]:
        documents = [self.shower.varied(post, rng) for post in posts]
        windows = self._window(documents, self._split(documents))
        rows = np.concatenate(windows.rows)
        checkpoint = self.run.checkpoint("answers", self._identity, rows.tobytes())
        logits = remembered(
            checkpoint, lambda: torch.from_numpy(np.concatenate(teacher(windows.rows))).half()
        )
        logits = logits.float() / SOFTENING
        chances = torch.cat(
            [logits[:, :CLASSES].softmax(dim=1), logits[:, CLASSES:].sigmoid()], dim=1
        ).numpy()
        # Only the places that the teacher was taught at, and that serving reads.
        read = np.zeros(chances.shape, bool)
        read[windows.places] = True
        read[:, HOLDS_REPORT] = False
        read[rows[:, 1] == NO_DRUG, ROLE] = False
        read[windows.heads, HOLDS_REPORT] = True
        read[windows.heads[rows[windows.heads + 1, 1] != NO_DRUG], ROLE] = True
        parts = np.split(np.where(read, chances, np.nan).astype(np.float16), windows.heads[1:])
        return [Example(window, part, True) for window, part in zip(windows.rows, parts, strict=True)]

    def _loss(self, network: Trainable, batch: list[Example], masking: float) -> Tensor:
        """With `masking`, that share of pieces is hidden, so that context is learned as well as words."""
        rows = pad_roundly([example.rows for example in batch], 0, self.run.device)
        targets = pad_roundly([example.targets for example in batch], np.nan, self.run.device).float()
        ids, drugs, _ = rows.unbind(-1)
        if masking:
            ids.masked_fill_((torch.rand_like(ids, dtype=torch.float) < masking) & (ids != 0), self._unknown)
            forgotten = torch.rand(len(batch), 1, device=rows.device) < _FORGET_DRUG
            drugs.copy_(torch.where(forgotten, drugs.clamp(max=ANY_DRUG), drugs))
        return loss_of(network(rows), targets, from_teacher=batch[0].from_teacher)


def _batches(examples: list[Example], most_pieces: int, rng: random.Random) -> list[list[Example]]:
    return batches_of_few_shapes(examples, lambda example: len(example.rows), most_pieces, rng)


def _is_rare(post: LabelledPost) -> bool:
    return post.shows("possibly_serious", *CRITERIA, *TAGS) or bool(RARE.search(post.text.lower()))


def _answer_share(answer: Example) -> float:
    """A window in which the teacher sees no report and nothing rare has less to teach."""
    telling = answer.targets[:, [REPORTED, *range(SERIOUS, SERIOUS + 1 + len(CRITERIA) + len(TAGS))]]
    return 0.9 if (telling > 0.2).any() else 0.35


def _large_rate(name: str) -> float:
    if not name.startswith("tagger.encoder"):
        return 1.5e-3 if "head" in name else 4e-4
    # Lower layers hold what the labels could not teach again, so they move less.
    layer = int(name.split(".")[3]) if ".layers." in name else 0
    return 3.2e-4 * 0.85 ** (5 - layer)
