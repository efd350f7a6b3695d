"""What the editable lists say of each concept: its words, its look-alikes, and whether it is a danger."""

from collections import defaultdict
from collections.abc import Iterable
from types import ModuleType

from rapidfuzz import fuzz

from ...config import Settings
from ...config.glossary import Glossary, glossary_in
from ...config.patient_sheet import Advice, Danger, load_patient_sheet
from ...config.safety import load_intended, load_serious
from ...models.normaliser import Concepts
from . import wording, wording_fr

WORDINGS: dict[str, ModuleType] = {"en": wording, "fr": wording_fr}
"""Each has the same names, as a test checks."""

_SAME_WORDS = 80  # out of 100; "Diarrhea (Diarrhoea)" would read as a slip


class Terms:
    """Takes and gives concept ids. Raises UserError for an unknown language, or a bad file."""

    def __init__(self, settings: Settings, lang: str) -> None:
        self.glossary = glossary_in(lang, settings)
        self.lang, self.words = lang, WORDINGS[lang]
        self._concepts = concepts = Concepts.load(settings)
        self.names = concepts.names
        sheet = load_patient_sheet(settings.patient_sheet)
        # A team's normaliser may lack concepts that the bundled file names.
        if settings.patient_sheet != Settings.model_fields["patient_sheet"].default:
            for name in sorted(sheet.concepts()):
                concepts.require(name, str(settings.patient_sheet))

        self.dangers = sheet.dangers
        # Reversed, so that the earliest danger wins a concept named twice
        self._danger_of = {one: its for its in reversed(self.dangers) for one in self.ids(its.concepts)}
        self._opposites, self._intended = sheet.opposites, load_intended(settings.intended)
        self.outcomes = set(self.ids(sheet.outcomes))
        self.serious = set(
            self.ids(n for names in load_serious(settings.serious).groups.values() for n in names)
        )
        # By the English names, so that every language gives the same counts
        english = self.glossary if lang == "en" else glossary_in("en", settings)
        self.leads = _merged(map(self.ids, [*sheet.alike, *_namesakes(english)]))
        """The concepts that are merged with others, each with the one that names them all."""

    def ids(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self._concepts.find, names))))

    def alike(self, concept_id: str) -> list[str]:
        """Every concept of the same effect, the leading one first."""
        lead = self.leads.get(concept_id, concept_id)
        return [lead, *(other for other, its in self.leads.items() if its == lead != other)]

    def treated_by(self, drug: str) -> set[str]:
        """The problems that a medicine works against."""
        wanted = {
            concept
            for effect in self._intended
            if drug in (name.strip().lower() for name in effect.drugs)
            for concept in self.ids(effect.concepts)
        }
        found = (names for aim, names in self._opposites.items() if self._concepts.find(aim) in wanted)
        return {concept for names in found for concept in self.ids(names)}

    def danger_of(self, concept_id: str) -> Danger | None:
        return self._danger_of.get(concept_id)

    def advice(self, danger: Danger) -> Advice:
        return danger.fr if self.lang == "fr" else danger.en

    def medical_name(self, concept: str) -> str:
        gloss = self.glossary.get(concept)
        return self.words.medical_name(gloss) if gloss else concept


def heading(plain: str, medical: Iterable[str]) -> str:
    """The plain name, with the medical ones beside it unless they are much the same."""
    others = [
        name
        for name in dict.fromkeys(medical)
        if fuzz.token_sort_ratio(plain, name, processor=str.casefold) < _SAME_WORDS
    ]
    return plain[0].upper() + plain[1:] + (f" ({', '.join(others)})" if others else "")


def _namesakes(glossary: Glossary) -> list[list[str]]:
    by_plain = defaultdict(list)
    for gloss in glossary:
        by_plain[gloss.plain.casefold()].append(gloss.concept)
    # The shortest name is usually the most general: Hypoglycaemia, and not Blood glucose decreased.
    return [sorted(names, key=len) for names in by_plain.values() if len(names) > 1]


def _merged(groups: Iterable[list[str]]) -> dict[str, str]:
    """Groups that share a concept become one, under the earliest one's lead."""
    leads: dict[str, str] = {}
    for group in filter(None, groups):
        joined = {leads[concept] for concept in group if concept in leads}
        lead = next((earlier for earlier in leads.values() if earlier in joined), group[0])
        leads |= dict.fromkeys([*group, *(concept for concept, its in leads.items() if its in joined)], lead)
    return leads
