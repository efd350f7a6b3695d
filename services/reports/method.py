"""The section that says how a report was made, and how far it can be trusted."""

from .blocks import Block, Cell, Table
from .record import Report

_METHOD = (
    "Public posts that name the drug, or review it, were stored and read by statistical models, which find"
    " reactions, the drug that each is blamed on, seriousness and special situations. Denials, fears,"
    " the illness being treated and what is not a person's own report are left out. Reviewers' decisions"
    " replace the models' answers. Rejected reactions and muted authors are not counted.",
    "A post belongs to the day on which it was written. Cumulative counts run to the interval's end."
    " Reviewed means that a reviewer confirmed the reaction; the rest are the models' answers alone."
    " Seriousness follows the criteria of ICH E2D, and also takes in emergency visits. Each count of"
    " reactions or situations can be checked against the line listing for the same drug and dates.",
)
_LIMITS = (
    "The models miss some reactions, and find or code some wrongly. Only English is read. Nothing is"
    " medically confirmed. One person may post several times, and a text may be a copy. People who post are"
    " not a sample of patients, and exposure is unknown, so no count is a rate. Posts that were deleted or"
    " erased have left the counts, and decisions, labels and terms are today's, so a later report on the same"
    " interval may differ."
)


def method_section(report: Report) -> list[Block]:
    method = report.method
    versions: list[list[Cell]] = [
        ["sidestream", method.sidestream],
        ["MedDRA", method.meddra or "not imported"],
    ]
    for name, digests in method.models.items():
        versions.append([f"Model or list: {name}", ", ".join(digests)])
    labels: list[list[Cell]] = [
        [used.product, used.region, used.dated, used.source] for used in method.labels
    ]
    return [
        *_METHOD,
        _LIMITS,
        Table("Versions", {"Part": 40, "Version": 60}, versions),
        Table("Labels", {"Label": 30, "Region": 15, "Dated": 15, "Imported from": 40}, labels)
        if labels
        else "No label of this product is imported, so no reaction is judged as labelled or not.",
    ]
