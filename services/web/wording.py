"""How coded values read on the page."""

from ...models.records import DetailKind, Status
from ..vocabulary.labels.status import LabelStatus

STATUSES: dict[Status, tuple[str, str]] = {
    "negated": ("Negated", "the writer says that it did not happen"),
    "hypothetical": ("Hypothetical", "it is a question, a fear or a warning, not something that happened"),
    "indication": ("Indication", "it is why the drug is taken, or was there before"),
    "benefit": ("Wanted effect", "it is the effect that was wanted"),
    "not_personal": ("Not personal", "it is news, an advert or a joke, not a person’s own report"),
}
"""The statuses that are not counted, each with a tag and the reason."""

LABELS: dict[LabelStatus, str] = {
    "unlabelled": "Not on label",
    "related": "Near term on label",
    "labelled": "On label",
    "unknown": "No label data",
}

DETAILS: dict[DetailKind, str] = {
    "dose": "Dose",
    "onset": "Onset",
    "age": "Age",
    "sex": "Sex",
    "action": "Drug",
    "outcome": "Outcome",
    "rechallenge": "On taking it again",
}
