"""How coded values read, on the page, in the narrative and on the CIOMS form."""

from ...models.records import Criterion, Role, Tag
from .record import Action, AgeGroup, AgeUnit, Fate, Outcome, Rechallenge, ReporterKind, Sex

CRITERIA: dict[Criterion, str] = {
    "death": "death",
    "life_threatening": "life-threatening",
    "hospitalisation": "hospitalisation",
    "disability": "disability",
    "congenital_anomaly": "congenital anomaly",
    "medically_important": "medically important",
    "emergency": "emergency visit",
}
SITUATIONS: dict[Tag, str] = {
    "pregnancy": "pregnancy",
    "breastfeeding": "breastfeeding",
    "overdose_or_misuse": "overdose or misuse",
    "medication_error": "medication error",
    "lack_of_effect": "lack of effect",
    "withdrawal": "withdrawal",
    "interaction": "interaction",
    "compounded_or_counterfeit": "compounded or counterfeit",
    "product_complaint": "product complaint",
}
REPORTERS: dict[ReporterKind, str] = {
    "unknown": "not known",
    "patient": "the patient",
    "relative": "a relative of the patient",
    "physician": "a physician",
    "pharmacist": "a pharmacist",
    "professional": "a health professional",
    "other": "another member of the public",
}
SEXES: dict[Sex, str] = {"unknown": "not known", "female": "female", "male": "male"}
AGE_UNITS: dict[AgeUnit, str] = {"years": "years", "months": "months", "weeks": "weeks", "days": "days"}
AGE_GROUPS: dict[AgeGroup, str] = {
    "unknown": "not known",
    "foetus": "a foetus",
    "neonate": "a newborn",
    "infant": "an infant",
    "child": "a child",
    "adolescent": "an adolescent",
    "adult": "an adult",
    "elderly": "elderly",
}
ROLES: dict[Role, str] = {
    "suspect": "suspect",
    "concomitant": "concomitant",
    "treatment": "taken against the reaction",
    "past": "taken in the past",
    "mentioned": "only mentioned",
}
ACTIONS: dict[Action, str] = {
    "unknown": "not known",
    "stopped": "stopped",
    "reduced": "dose reduced",
    "increased": "dose increased",
    "continued": "continued",
    "not_applicable": "not applicable",
}
RECHALLENGES: dict[Rechallenge, str] = {
    "unknown": "not known",
    "recurred": "the reaction came back",
    "not_recurred": "it did not come back",
    "outcome_unknown": "done, result not known",
    "not_done": "not done",
}
OUTCOMES: dict[Outcome, str] = {
    "unknown": "not known",
    "recovered": "recovered",
    "recovering": "recovering",
    "not_recovered": "not recovered",
    "recovered_with_sequelae": "recovered with sequelae",
    "fatal": "fatal",
}
TIERS = {
    "serious": "Serious",
    "possibly_serious": "Possibly serious",
    "situation": "Special situations",
    "unlabelled": "Not on the label",
    "other": "The rest",
}
MATCHES = {
    "same_post": "holds this post",
    "near_copy": "nearly the same words",
    "same_author": "the same author",
}
FATES: dict[Fate, str] = {
    "stored": "",
    "edited": "The post has since been edited.",
    "expired": "The post's text has since expired; this is the case's own copy.",
    "withheld": "The source's terms do not allow its words to be kept.",
    "deleted": "The post has since been deleted from its platform; this is the case's own copy.",
    "forgotten": "The post has since been erased on request; this is the case's own copy.",
}
VALIDITY = {
    "reporter": "an identifiable reporter",
    "patient": "an identifiable patient",
    "drug": "a suspect drug",
    "reaction": "a reaction or a special situation",
}


def listed(words: list[str]) -> str:
    """
    >>> listed(["death", "disability", "emergency visit"])
    'death, disability and emergency visit'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def waited(seconds: int) -> str:
    """
    >>> waited(59), waited(3600), waited(200_000)
    ('under a minute', '1 hour', '2 days')
    """
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if count := seconds // length:
            return f"{count:,} {unit}{'s' * (count > 1)}"
    return "under a minute"
