"""What a case needs from a post beyond its spans: seriousness, situations, suspects and details."""

from collections.abc import Callable, Collection, Sequence

from ..corpora.labelled import UNNAMED
from ..corpora.medicines import Medicines
from ..records import CRITERIA, TAGS, Document
from .errors import Share
from .matching import overlaps
from .outcomes import Counts, Measure, Outcome

_CHOSEN = (
    "female",
    "male",
    "stopped",
    "reduced",
    "continued",
    "recovered",
    "recovering",
    "not_recovered",
    "fatal",
)
_DETAILS = (*_CHOSEN, "dose", "onset", "age", "rechallenge")


def _sets(kinds: Collection[str], found_in: Callable[[Document], Collection[str]]) -> Measure:
    def count(outcome: Outcome) -> Counts:
        gold = {kind for kind in kinds if outcome.gold.shows(kind)}
        found = {kind for kind in found_in(outcome.document) if kind in kinds} if outcome.document else set()
        return len(gold & found), len(found), len(gold & found), len(gold)

    return count


def _serious(says_so: Callable[[Document], bool]) -> Measure:
    def count(outcome: Outcome) -> Counts:
        gold, found = outcome.gold.shows(*CRITERIA), bool(outcome.document and says_so(outcome.document))
        return gold and found, found, gold and found, gold

    return count


def _details(document: Document) -> list[str]:
    return [detail.value if detail.value in _CHOSEN else detail.kind for detail in document.details]


CASE_MEASURES: dict[str, Measure] = {
    "serious": _serious(lambda document: bool(document.seriousness)),
    "serious_or_possibly": _serious(lambda document: bool(document.seriousness) or document.possibly_serious),
    "criteria": _sets(CRITERIA, lambda document: document.seriousness),
    "situations": _sets(TAGS, lambda document: document.tags),
    "stopped": _sets(["stopped"], _details),
    "details": _sets(_DETAILS, _details),
}


def shares(outcomes: Sequence[Outcome], resolves: Callable[[str], object]) -> dict[str, Share]:
    """Each is left out where the labels cannot tell."""
    suspects, roles, illness = [], [], []
    for outcome in outcomes:
        if not (document := outcome.document):
            continue
        medicines, post = Medicines(outcome.gold, document), outcome.gold
        if outcome.reported and post.reported and (gold := medicines.suspects) is not None:
            suspects.append(gold == {drug for report in outcome.reported for drug in report.drugs})
        given = {drug.name: drug.role for drug in document.drugs}
        roles += [given[name] == role for name, role in medicines.roles.items() if name in given]
        treated = [mention for mention in post.reactions if mention.status == "indication"]
        illness += [
            any(overlaps(mention, report) for mention in treated)
            and not any(overlaps(mention, report) for mention in post.reported)
            for report in (outcome.reported if post.complete else ())
        ]
    products = [outcome.gold.drug for outcome in outcomes]
    found = {
        "posts with exactly the right suspects": suspects,
        "named drugs with the right role": roles,
        "reports that are the illness or history": illness,
        "products that stay unresolved": [
            not resolves(drug) for drug in products if drug and drug != UNNAMED
        ],
    }
    return {name: Share(sum(verdicts), len(verdicts)) for name, verdicts in found.items() if verdicts}
