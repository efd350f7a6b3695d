"""What a reaction's concept means for it: whether it was the drug's purpose, and whether it is serious."""

import re
from typing import TYPE_CHECKING

from ...config.safety import load_intended, load_serious
from ..bundle import version_of
from ..odds import chance_of_report
from ..records import Reaction
from ..spacing import Spaced
from .concepts import Concepts

if TYPE_CHECKING:
    from ...config import Settings

_POSSIBLY = 0.25  # a serious concept this likely is worth a reviewer's look, even if it is not the best
_REACH = 200
_SENTENCE_END = re.compile(r"[.!?\n]+(?!\d)")
_COMPLAINT = re.compile(
    r"\b(?:too (?:much|fast|quickly|thin|skinny)|unwanted|unintended|unintentional\w*|underweight"
    r"|malnourish\w+|scar(?:y|ed|ing)|worr(?:y|ied|ying)|concern\w*|dangerous\w*|unhealthy"
    r"|forc(?:e|ing) myself|(?:can['’]?t|cannot|unable to|barely|hardly) (?:\w+ )?(?:eat|function|stay awake)"
    r"|next (?:day|morning)|all day|groggy|hangover|hungover|at work|driving)\b",
    re.I,
)
_UNREAL = re.compile(
    r"\b(?:no|not|never|without|if|should|whether|almost|nearly|might|may|could|would|avoid"
    r"|work(?:s|ing)?|\w+n['’]t)\b"
    r"(?:\W+\w+){0,4}\W*$",
    re.I,
)
_EXTENDED_RELEASE = re.compile(  # "ER" that is no emergency room
    r"\bswitch\w*(?: \w+)? to (?:the )?ER\b|\bER (?:version|form|formula\w*|tablets?|pills?|dose)\b", re.I
)
# Nobody reports their own death.
_OWN_DEATH = re.compile(
    r"\b(?:i|im|me|my|myself)\b(?:\W+(?:m|am|ve|have|was|just|literally|almost|nearly|so|is|to))*\W*$", re.I
)
_FIGURATIVE_DEATH = re.compile(r"\b(?:dying|me|myself|feel\w*|like)\b", re.I)


class Triage:
    """Applies the two editable lists. Raises UserError if one names an unknown concept."""

    def __init__(self, settings: "Settings", concepts: Concepts) -> None:
        events, effects = load_serious(settings.serious), load_intended(settings.intended)
        self.serious = {
            concepts.require(name, str(settings.serious))
            for names in events.groups.values()
            for name in names
        }
        self.serious |= {concepts.twins.get(concept, concept) for concept in self.serious}
        self._intended = {
            (drug.strip().lower(), concepts.require(name, str(settings.intended)))
            for effect in effects
            for drug in effect.drugs
            for name in effect.concepts
        }
        phrases = (
            r"\W+(?:(?:the|an?)\W+)?".join(map(re.escape, p.split())) for p in events.admission_phrases
        )
        self._admission = re.compile(rf"\b(?:{'|'.join(phrases) or '(?!)'})\b", re.I)
        self._death = concepts.find("Death")
        self.version = version_of(repr((events, effects)).encode())

    def __call__(self, text: str, reaction: Reaction) -> None:
        if self._deserves_a_look(reaction):
            reaction.status, reaction.cue = "reported", None
        elif reaction.status == "reported" and chance_of_report(reaction.score, reaction.confidence) < 0.5:
            reaction.status, reaction.cue = "not_personal", "no clear symptom"
        if reaction.status == "reported":
            self._set_aside(text, reaction)
        reaction.serious = reaction.status == "reported" and self._is_serious(text, reaction)

    def _deserves_a_look(self, reaction: Reaction) -> bool:
        """Missing a serious event costs more than reviewing a false one, so these need less certainty."""
        likely = chance_of_report(reaction.score, reaction.confidence) >= _POSSIBLY
        return likely and reaction.concept_id in self.serious and reaction.status != "negated"

    def _set_aside(self, text: str, reaction: Reaction) -> None:
        if reaction.concept_id == self._death:
            before = text[max(0, reaction.start - 40) : reaction.start]
            if _OWN_DEATH.search(before) or _FIGURATIVE_DEATH.search(reaction.text):
                reaction.status = "not_personal"
        intended = reaction.drugs and all(
            (drug, reaction.concept_id) in self._intended for drug in reaction.drugs
        )
        if intended and not _COMPLAINT.search(_around(text, reaction, sentences_after=0)):
            reaction.status, reaction.cue = "benefit", "intended effect"

    def _is_serious(self, text: str, reaction: Reaction) -> bool:
        likely = (
            candidate.concept_id for candidate in reaction.candidates if candidate.confidence >= _POSSIBLY
        )
        if reaction.concept_id in self.serious or not self.serious.isdisjoint(likely):
            return True
        around = _EXTENDED_RELEASE.sub("", _around(text, reaction, sentences_after=1))
        return any(not _UNREAL.search(around, 0, match.start()) for match in self._admission.finditer(around))


def _around(text: str, reaction: Reaction, sentences_after: int) -> str:
    before = _SENTENCE_END.split(text[max(0, reaction.start - _REACH) : reaction.start])[-1]
    after = _SENTENCE_END.split(text[reaction.end : reaction.end + _REACH])[: sentences_after + 1]
    return Spaced(before + reaction.text + ".".join(after)).text
