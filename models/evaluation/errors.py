"""Where true reports are lost, and the mistakes that the models were surest of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..corpora.labelled import Gold
from ..corpora.medicines import Medicines
from .matching import overlaps, pair, same_concept
from .outcomes import Outcome

STEPS = ("drug filter", "span", "status", "normaliser")


class Mistake(Struct):
    kind: str
    """`false report`, or the step at which a true report was lost."""
    post_id: str
    text: str
    start: int
    end: int
    detail: str
    sureness: float


class Share(Struct):
    right: int
    of: int


def losses(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """How many gold reports each step is the first to lose."""
    kinds = Counter(mistake.kind for outcome in outcomes for mistake in _mistakes(outcome))
    return {step: kinds[step] for step in STEPS}


def worst_mistakes(outcomes: Sequence[Outcome], each: int = 5) -> list[Mistake]:
    """The surest few of each kind."""
    mistakes = sorted((m for outcome in outcomes for m in _mistakes(outcome)), key=lambda m: -m.sureness)
    return [m for kind in ("false report", *STEPS) for m in [m for m in mistakes if m.kind == kind][:each]]


def attribution(outcomes: Sequence[Outcome]) -> Share:
    """Of the reports that were found and whose gold names drugs, those blamed on these drugs alone."""
    verdicts = [
        bool(found.drugs)
        and {*found.drugs} <= (Medicines(outcome.gold, outcome.document).blamed_for(gold) or set())
        for outcome in outcomes
        for gold, found in pair(outcome.gold.reported, outcome.reported, overlaps)
        if gold.drugs and outcome.document
    ]
    return Share(sum(verdicts), len(verdicts))


def _mistakes(outcome: Outcome) -> Iterator[Mistake]:
    post = outcome.gold

    def mistake(kind: str, start: int, end: int, detail: str, sureness: float) -> Mistake:
        return Mistake(kind, str(post.id), post.text, start, end, detail, sureness)

    for found in outcome.reported:
        if not any(overlaps(gold, found) for gold in post.reported):
            yield mistake("false report", found.start, found.end, f"reported as {found.concept}", found.score)
    for gold in post.reported:
        if lost := _loss(outcome, gold):
            yield mistake(lost[0], gold.start, gold.end, *lost[1:])


def _loss(outcome: Outcome, gold: Gold) -> tuple[str, str, float] | None:
    touching = [mention for mention in outcome.mentions if overlaps(gold, mention)]
    reported = [mention for mention in touching if mention.status == "reported"]
    if not outcome.read:
        return "drug filter", "the post was filtered or skipped", 1.0
    if not touching:
        return "span", "no mention was found", 1.0
    if not reported:
        return "status", f"taken as {touching[0].status}", 1 - touching[0].score
    if gold.acceptable and not any(same_concept(gold, mention) for mention in reported):
        return "normaliser", f"coded as {reported[0].concept}", reported[0].confidence
    return None
