"""An evaluation as JSON, and as one HTML file that needs nothing else."""

from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...config import UserError
from ...config.files import write_whole
from ...models.evaluation.scores import Difference
from ...streams.evaluation import Evaluation


class Report(msgspec.Struct):
    archive: str
    runs: dict[str, Evaluation]
    """By the name of each set of models."""
    differences: dict[str, Difference]
    """Empty unless two sets were compared."""


def write_report(report: Report, folder: Path) -> list[Path]:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    contents = {
        folder / "report.json": msgspec.json.format(msgspec.json.encode(report)),
        folder / "report.html": pages.get_template("report.html").render(report=report).encode(),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot write in {folder}: {error.strerror}; choose another --output") from None
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)
