"""The guide's notation: a line of codes and quoted words, read into a labelled post."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...config import UserError
from ..corpora.invented import STATUS_CODES
from ..corpora.labelled import PRODUCT, Gold, LabelledPost, Medicine, Sign, tab_rows
from ..records import Role

EXAMPLES = Path(__file__).with_name("examples")
CONTRASTS = EXAMPLES / "contrasts"
"""Runs of short posts in which a few words change the answer."""

_ROLES: dict[str, Role] = {
    "S": "suspect",
    "C": "concomitant",
    "T": "treatment",
    "X": "past",
    "M": "mentioned",
}
_SAME = "death emergency disability withdrawal pregnancy breastfeeding interaction dose onset age female male"
_SAME += " stopped reduced continued recovered recovering fatal rechallenge"
_SIGNS = {code: code for code in _SAME.split()} | {
    "life": "life_threatening",
    "hospital": "hospitalisation",
    "congenital": "congenital_anomaly",
    "important": "medically_important",
    "doubt": "possibly_serious",
    "ineffective": "lack_of_effect",
    "misuse": "overdose_or_misuse",
    "error": "medication_error",
    "compounded": "compounded_or_counterfeit",
    "complaint": "product_complaint",
    "ongoing": "not_recovered",
}


def read_notation(path: Path) -> list[LabelledPost]:
    """A TSV of `drug`, `condition`, `text` and `labels`. Raises UserError, naming the row, for a bad one."""
    posts = []
    for number, row in enumerate(tab_rows(path)[1:], 2):
        try:
            drug, condition, text, labels = row
            post = LabelledPost(id=f"{path.stem}:{number}", text=text.replace("⏎", "\n"), drug=drug or None)
            post.condition = condition or None
            posts.append(label(post, labels))
        except ValueError as error:
            raise UserError(f"{path}, row {number}: {error}") from None
    return posts


def read_written(folder: Path = EXAMPLES) -> list[LabelledPost]:
    """The project's invented, model-labelled posts of the kinds that real posts seldom show."""
    return [post for path in sorted(folder.glob("*.tsv")) for post in read_notation(path)]


def label(post: LabelledPost, line: str) -> LabelledPost:
    """Fill in the post's labels. Raises ValueError for an unknown code, or words that it does not hold."""
    post.complete, post.signs = True, []
    for code, _, rest in (item.strip().partition(" ") for item in line.split(" | ") if item.strip()):
        if code in _ROLES:
            post.medicines.append(
                Medicine(*((0, 0) if rest == PRODUCT else _find(post.text, rest)), _ROLES[code])
            )
        elif code in _SIGNS:
            post.signs.append(Sign(*_find(post.text, rest), _SIGNS[code]))
        elif code in STATUS_CODES:
            rest, _, blamed = rest.partition(" @ ")
            words, _, concept = rest.partition(" = ")
            start, end = _find(post.text, words, post.reactions)
            gold = Gold(start=start, end=end, status=STATUS_CODES[code], concept=concept or None)
            gold.drugs = blamed.split(" + ") if blamed else []
            post.reactions.append(gold)
        else:
            raise ValueError(f"{code!r} is not a code of the labelling guide")
    suspects = [post.text[m.start : m.end] or PRODUCT for m in post.medicines if m.role == "suspect"]
    for gold in post.reported:
        gold.drugs, gold.concept = gold.drugs or suspects, gold.concept or post.text[gold.start : gold.end]
    return post


def _find(text: str, quoted: str, earlier: Sequence[Gold] = ()) -> tuple[int, int]:
    """The first place after the earlier mentions, or failing that the first of all."""
    context = re.fullmatch(r"(.*)\[(.+)\](.*)", quoted)
    before, words, after = map(re.escape, context.groups() if context else ("", quoted, ""))
    pattern = rf"(?<![^\W\d_]){before}({words}){after}(?![^\W\d_])"
    places = [match.span(1) for match in re.finditer(pattern, text, re.IGNORECASE)]
    if not (quoted and places):
        raise ValueError(f"{quoted!r} is not in the post")
    reached = earlier[-1].end if earlier else 0
    return next((place for place in places if place[0] >= reached), places[0])
