"""Teaching both taggers: MiniLM from the labelled posts, then the CNN from those and from MiniLM."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy

import torch
from torch import Tensor

from ..drugs import DrugFinder
from ..networks.fitting import Run, batches_by_length, fit, half_precision, remembered, report
from ..networks.layers import ConvEncoder, pad
from ..networks.pieces import WIDTH, Pieces
from ..networks.pretrained import pretrained_encoder
from .lessons import Lesson, Material, draw, lessons_of, unlabelled_lesson
from .losses import imitation_loss, label_loss
from .network import TaggerNetwork
from .outputs import CLASSES, HOLDS_REPORT, OUTSIDE
from .windows import ANY_DRUG, Windower

CONV_WIDTH, DILATIONS = 160, (1, 2, 4, 8, 1)
_POSTS_FOR_OWN_VECTOR = 40
_READ_AT_ONCE = 10_000
_FORGET_DRUG = 0.5  # how often a drug loses its own vector, so that unseen drugs read as well

# How often a window is drawn in an epoch: with a report, with other mentions only, and with none.
_LARGE_SHARES = {
    "smm4h": (2.0, 0.3, 0.3),
    "smm4h-posts": (0.0, 0.25, 0.25),
    "cadec": (0.5, 0.5, 0.4),
    "invented": (0.8, 0.8, 0.8),
    "contrasts": (0.0, 0.0, 0.0),
    "extra": (1.0, 0.7, 0.25),
}


class Course:
    """The material as windows, and the two networks that learn from it."""

    def __init__(self, material: Material, pieces: Pieces, run: Run) -> None:
        finder = DrugFinder()
        posts = [
            (source, post, finder.find(post.text))
            for source, posts in material.labelled.items()
            for post in posts
        ]
        counts = Counter(name for _, _, drugs in posts for name in {drug.name for drug in drugs})
        self.drugs = sorted(name for name, count in counts.items() if count >= _POSTS_FOR_OWN_VECTOR)
        windower = Windower(pieces, self.drugs)
        self.labelled = [
            lesson
            for source, post, drugs in posts
            for lesson in lessons_of(post, windower(post.text, drugs), source)
        ]
        self.unlabelled = [
            unlabelled_lesson(window, source)
            for source, texts in (("unlabelled", material.unlabelled), ("variations", material.variations))
            for text in texts
            for window in windower(text, finder.find(text))
        ]
        self.tuning = [
            lesson
            for post in material.tuning
            for lesson in lessons_of(post, windower(post.text, finder.find(post.text)), "")
        ]
        self.run = run
        self._table = torch.from_numpy(pieces.table()).to(run.device)
        self._unknown = pieces.ids["[MASK]"]
        self._identity = [(lesson.window.ids, lesson.allowed) for lesson in self.labelled], run.effort

    def teach_large(self, epochs: int = 5) -> TaggerNetwork:
        torch.manual_seed(self.run.seed)
        network = TaggerNetwork(pretrained_encoder(), WIDTH, len(self.drugs) + 2).to(self.run.device)
        usual = [_LARGE_SHARES[lesson.source][_kind(lesson)] for lesson in self.labelled]
        again = [
            1.5 if lesson.source == "contrasts" else share * (0.55 if "smm4h" in lesson.source else 0.25)
            for lesson, share in zip(self.labelled, usual, strict=True)
        ]
        self._teach(
            "large-tagger",
            network,
            self.labelled,
            lambda batch: label_loss(self.logits(network, batch, masking=0.03), batch),
            _large_rate,
            768,
            [(usual, epochs, 1.0), (again, 1, 0.5)],
        )
        return network

    def teach_small(self, teacher: TaggerNetwork, epochs: int = 12) -> TaggerNetwork:
        lessons = self.labelled + self.unlabelled
        for at in range(0, len(lessons), _READ_AT_ONCE):
            report(f"small-tagger: the teacher has read {at:,} of {len(lessons):,} windows")
            self._ask(teacher, lessons[at : at + _READ_AT_ONCE])
        usual = [0.0 if lesson.source == "contrasts" else _small_share(lesson) for lesson in lessons]
        torch.manual_seed(self.run.seed)
        encoder = ConvEncoder(CONV_WIDTH, DILATIONS)
        network = TaggerNetwork(encoder, CONV_WIDTH, len(self.drugs) + 2).to(self.run.device)

        def loss(batch: list[Lesson]) -> Tensor:
            logits = self.logits(network, batch, masking=0.06)
            return (label_loss(logits, batch) + imitation_loss(logits, batch)) / 2

        rounds = [(usual, epochs, 1.0), ([share or 2.0 for share in usual], 4, 0.6)]
        self._teach("small-tagger", network, lessons, loss, _small_rate, 1536, rounds)
        # Reports are far commoner in the rest of the material than in a stream, so it ends on real tweets.
        last = [
            share * (2.5 if "smm4h" in lesson.source else 0.35) if share else 0.7
            for lesson, share in zip(lessons, usual, strict=True)
        ]
        self._teach("small-tagger-last", network, lessons, loss, _small_rate, 1536, [(last, 3, 0.3)])
        return network

    def _ask(self, teacher: TaggerNetwork, lessons: list[Lesson]) -> None:
        answers = remembered(
            self.run.checkpoint("answers", self._identity, [lesson.window.ids for lesson in lessons]),
            lambda: torch.cat(self.read(teacher, lessons)),
        )
        for lesson, answer in zip(lessons, answers.split(list(map(_length, lessons))), strict=True):
            lesson.teacher = answer

    def _teach(
        self,
        name: str,
        network: TaggerNetwork,
        lessons: list[Lesson],
        loss: Callable[[list[Lesson]], Tensor],
        rate: Callable[[str], float],
        batch_pieces: int,
        rounds: list[tuple[list[float], int, float]],
    ) -> None:
        """Train in rounds of (shares, epochs, pace), and keep the mean of the weights after each.

        The second round adds the contrasts. Alone it mends negation but loses reports; the mean keeps both.
        """

        def one_round(title: str, shares: list[float], epochs: int, pace: float) -> dict[str, Tensor]:
            fit(
                title,
                network,
                lambda rng: batches_by_length(draw(lessons, shares, rng), _length, batch_pieces, rng),
                loss,
                epochs=self.run.epochs(epochs),
                rate=lambda parameter: pace * rate(parameter),
                run=self.run,
                checkpoint=self.run.checkpoint(title, self._identity, epochs),
                describe=lambda: self._describe(network),
            )
            return deepcopy(network.state_dict())

        states = [one_round(f"{name}-{number}", *plan) for number, plan in enumerate(rounds, 1)]
        network.load_state_dict({key: torch.stack([s[key] for s in states]).mean(dim=0) for key in states[0]})

    def logits(self, network: TaggerNetwork, batch: Sequence[Lesson], masking: float = 0.0) -> Tensor:
        """With `masking`, that share of pieces is hidden, so that context is learned as well as words."""
        ids = pad([lesson.window.ids for lesson in batch], self.run.device)
        drugs = pad([lesson.window.drugs for lesson in batch], self.run.device)
        mask = ids != 0
        if masking:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < masking, self._unknown)
            forgotten = torch.rand(len(batch), 1, device=ids.device) < _FORGET_DRUG
            drugs = torch.where(forgotten, drugs.clamp(max=ANY_DRUG), drugs)
        with half_precision(self.run.device):
            logits: Tensor = network(self._table[ids], drugs, mask)
        return logits.float()

    def read(self, network: TaggerNetwork, lessons: Sequence[Lesson]) -> list[Tensor]:
        answers = {}
        with torch.no_grad():
            for indices in batches_by_length(
                range(len(lessons)), lambda at: _length(lessons[at]), 1024, random.Random(0)
            ):
                for index, logits in zip(
                    indices, self.logits(network, [lessons[at] for at in indices]), strict=True
                ):
                    answers[index] = logits[: _length(lessons[index])].cpu()
        return [answers[index] for index in range(len(lessons))]

    def _describe(self, network: TaggerNetwork) -> str:
        scores = torch.tensor([answer[0, HOLDS_REPORT] for answer in self.read(network, self.tuning)])
        truth = torch.tensor([lesson.holds_report for lesson in self.tuning])[scores.argsort(descending=True)]
        precision = truth.cumsum(0) / torch.arange(1, len(truth) + 1)
        return (
            f"(average precision on tuning posts {(precision * truth).sum() / truth.sum().clamp(min=1):.3f})"
        )


def _length(lesson: Lesson) -> int:
    return len(lesson.window.ids)


def _kind(lesson: Lesson) -> int:
    return 0 if lesson.holds_report == 1 else 1 if 1 in lesson.begins else 2


def _large_rate(name: str) -> float:
    if not name.startswith("encoder"):
        return 1e-3 if name.startswith("head") else 2e-4
    # Lower layers hold what the few labels could not teach again, so they move less.
    layer = int(name.split(".")[2]) if name.startswith("encoder.layers") else 0
    return 2.2e-4 * 0.85 ** (5 - layer)


def _small_rate(name: str) -> float:
    return 2e-4 if name.startswith("drug") else 2.5e-3


def _small_share(lesson: Lesson) -> float:
    assert lesson.teacher is not None
    if lesson.source == "variations":
        return 0.3
    if lesson.holds_report == 1:
        return 1.5 if lesson.source == "smm4h" else 1.0
    has_mention = (lesson.teacher[lesson.window.firsts, :CLASSES].argmax(dim=1) != OUTSIDE).any()
    doubtful = lesson.teacher[0, HOLDS_REPORT] > -3
    return 1.0 if doubtful or lesson.source == "invented" else 0.5 if has_mention else 0.2
