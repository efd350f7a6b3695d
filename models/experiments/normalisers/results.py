"""Scores on disk: one small JSON file for each dataset, system and fold, so that runs resume."""

from pathlib import Path

import msgspec

from ....config import UserError
from ....config.files import replacing


class Epoch(msgspec.Struct, frozen=True):
    """A point of a learning curve. Training accuracy is the epoch's running one, with dropout."""

    train: float
    validation: float


class Job(msgspec.Struct, frozen=True):
    dataset: str
    system: str
    fold: int

    def path(self, folder: Path) -> Path:
        return folder / f"{self.dataset}.{self.system}.{self.fold}.json"


class Result(Job, frozen=True):
    """Counts of test phrases. A phrase is seen if it is also among those trained on."""

    seen: int
    seen_correct: int
    unseen: int
    unseen_correct: int
    cpu_s: float
    curve: list[Epoch] = msgspec.field(default_factory=list)

    @property
    def accuracy(self) -> float:
        return (self.seen_correct + self.unseen_correct) / (self.seen + self.unseen)

    def save(self, folder: Path) -> None:
        """Write atomically: a run that is killed leaves the whole result or none."""
        with replacing(self.path(folder)) as draft:
            draft.write_bytes(msgspec.json.encode(self))


def load_results(folder: Path) -> list[Result]:
    """Every result in the folder, which need not exist."""
    results = []
    for path in sorted(folder.glob("*.*.*.json")):
        try:
            results.append(msgspec.json.decode(path.read_bytes(), type=Result))
        except msgspec.DecodeError as error:
            raise UserError(f"{path} is not a result ({error}); delete it to rerun it") from error
    return results
