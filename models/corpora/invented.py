"""The project's own example posts, which are invented and model-labelled.

A line is a post. `{Zoloft}` is a medicine, and `[span|STATUS|Concept|BLAME]` a mention: STATUS is a
letter below, and BLAME the position among the medicines (`1`, `1,2`, or `?` when unclear).
"""

import re
from pathlib import Path

from ..records import Status
from .labelled import Gold, LabelledPost, numbered_lines

EXAMPLES = Path(__file__).parents[1] / "spans" / "examples"

STATUS_CODES: dict[str, Status] = {
    "R": "reported",
    "N": "negated",
    "H": "hypothetical",
    "I": "indication",
    "B": "benefit",
    "P": "not_personal",
}
_MEDICINE = re.compile(r"\{([^}]*)\}")
_MENTION = re.compile(r"\[([^]|]+)\|([RNHIBP])(?:\|([^]|]*))?(?:\|([^]|]*))?\]")


def parse_invented(name: str, line: str) -> LabelledPost:
    """A mention's `drugs` are the medicines as they were written."""
    medicines = _MEDICINE.findall(line)
    line = _MEDICINE.sub(r"\1", line)
    post, copied = LabelledPost(id=name, text="", complete=True), 0
    for match in _MENTION.finditer(line):
        span, status, concept, blame = match.groups()
        post.text += line[copied : match.start()] + span
        copied = match.end()
        post.reactions.append(
            Gold(
                start=len(post.text) - len(span),
                end=len(post.text),
                status=STATUS_CODES[status],
                concept=concept or None,
                drugs=[medicines[int(position) - 1] for position in re.findall(r"\d+", blame or "")],
            )
        )
    post.text += line[copied:]
    return post


def read_invented() -> list[LabelledPost]:
    return [
        parse_invented(f"{path.stem}:{number}", line)
        for path in sorted(EXAMPLES.glob("*.txt"))
        for number, line in numbered_lines(path)
    ]
