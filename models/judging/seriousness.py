"""Which of ICH E2D's criteria a post meets, which of its reports are serious, and whether there is doubt."""

from ..records import CRITERIA, Criterion, Document, Evidence, Reaction
from . import wording
from .rules import Context

_SURE_OF_CONCEPT = 0.5
_LIKELY_CONCEPT = 0.25
_NEARLY_REPORTED = 0.15
_EVENT_REACH = 120  # characters. In a long post, a report that is further off tells of something else


def judge_seriousness(document: Document, post: Context, evidence: list[Evidence]) -> None:
    """`evidence` is what the tagger found in the writer's own words."""
    reports = [reaction for reaction in document.reactions if reaction.status == "reported"]
    overall = next((found for found in evidence if found.kind == "serious"), None)
    shown = _criteria_shown(post, evidence, overall, reports)
    listed = post.listed if overall else post.policy.added  # its evidence may lie in a quotation
    grave = [r for r in reports if r.concept_id in listed and r.confidence >= _SURE_OF_CONCEPT]
    met = set(shown)
    for report in grave:
        met.add("death" if report.concept_id == post.policy.death else "medically_important")
    for report in grave or _events(post.text, reports, list(shown.values())):
        report.serious = True
    if "hospitalisation" in met:
        met.discard("emergency")
    document.seriousness = [criterion for criterion in CRITERIA if criterion in met]
    document.possibly_serious = not met and (overall is not None or _in_doubt(document, post, reports))


def _criteria_shown(
    post: Context, evidence: list[Evidence], overall: Evidence | None, reports: list[Reaction]
) -> dict[Criterion, Evidence]:
    if overall is None or overall.score < 0.5:
        return {}
    found = {criterion: item for criterion in CRITERIA for item in evidence if item.kind == criterion}
    if "death" in found and wording.is_no_death(post.text, found["death"]):
        found["life_threatening"] = found.get("life_threatening", found["death"])
        del found["death"]
    best = max((item.score for item in found.values()), default=0.0)
    shown = {criterion: item for criterion, item in found.items() if item.score >= min(0.5, best)}
    if not shown and not any(
        wording.overlap(overall, r) for r in reports if r.concept_id == post.policy.death
    ):
        shown["medically_important"] = overall  # it is serious, and no one criterion stands out
    struck_off = [report for report in reports if report.concept_id in post.policy.removed]
    if (item := shown.get("medically_important")) and any(wording.overlap(item, r) for r in struck_off):
        del shown["medically_important"]
    return shown


def _events(text: str, reports: list[Reaction], evidence: list[Evidence]) -> list[Reaction]:
    """The reports that the evidence is about: those that it marks, or in its sentence, or one close by."""
    if not (reports and evidence):
        return []
    sentences = [wording.sentence(text, item) for item in evidence]

    def gap(report: Reaction) -> int:
        return min(max(item.start - report.end, report.start - item.end) for item in evidence)

    return (
        [report for report in reports if any(wording.overlap(report, item) for item in evidence)]
        or [report for report in reports if any(report.start in sentence for sentence in sentences)]
        or [report for report in [min(reports, key=gap)] if gap(report) <= _EVENT_REACH]
    )


def _in_doubt(document: Document, post: Context, reports: list[Reaction]) -> bool:
    """A report that may be grave, a grave term that was nearly a report, or a team's words for hospital."""
    serious = post.policy.serious
    if any(
        c.concept_id in serious and c.confidence >= _LIKELY_CONCEPT for r in reports for c in r.candidates
    ):
        return True
    if any(
        mention.concept_id in serious and mention.score >= _NEARLY_REPORTED
        for mention in document.reactions
        if mention.status != "negated" and mention.rule not in ("quoted", "advert")
    ):
        return True
    admissions = post.policy.admission.finditer(post.text) if reports and post.policy.admission else ()
    return any(not wording.is_denied(post.text, match.start()) for match in admissions)
