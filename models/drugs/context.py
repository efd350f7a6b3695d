"""Whether the words around an ambiguous name show that it is a medicine."""

import re
from collections.abc import Sequence

from .dictionary import Needs

TOPIC_WINDOW = 15


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOPIC = _words("""
    acne addicted addiction adhd allergic allergies allergy alzheimer alzheimers antibiotic antibiotics
    antidepressant antidepressants antihistamine antipsychotic anxiety anxious appetite arthritis asthma
    benzo benzos bipolar bleeding bloating bruising capsule capsules cholesterol constipated constipation
    contraceptive cramps dementia depressed depression diabetes diabetic diagnosed diarrhea diarrhoea
    dizziness dizzy doctor doctors dosage dose dosed doses dosing drowsy drug drugs epilepsy fatigue fda glp
    gp groggy hallucinating hallucinations headache headaches infection infusion inhaler inject injected
    injecting injection injections insomnia itchy lbs libido mcg med medication medications medicine
    medicines meds mg mgs migraine migraines milligram milligrams moody nausea nauseated nauseous
    neurologist opiate opiates opioid opioids overdose overdosed painkiller painkillers pharmacist pharmacy
    pill pills prescribe prescribed prescribing prescription prescriptions psychiatrist rash refill rx
    sedated seizure seizures sleepy ssri ssris stent steroid steroids supplement supplements symptom
    symptoms tablet tablets taper tapered tapering titrate titrated titrating vial vials vomit vomited
    vomiting withdrawal withdrawals withdrawl mania manic psychosis shaky thirst thirsty tremor tremors
    anaphylaxis bladder bloods bloodwork bowel bruises chemo clinic congested cough gums heartburn
    hives hospital indigestion itching jab kidney kidneys liver numb nurse pee peeing pimples poop pooping
    psych puke puked puking queasy sneezing sore stomach surgery sweats swollen thyroid tingling
""")
_TOPIC_PHRASES = re.compile(
    r"\b(?:side [ae]ffect|(?:blood|birth) (?:pressure|sugar|thinner|control|clot)|weight (?:loss|gain)"
    r"|(?:los|gain)\w+ (?:weight|\d+ (?:lb|kg|pound))|food noise|brain fog|muscle relax"
    r"|thr[eo]w(?:ing)? up|adverse)"
)

# `_` stands for the name. The first wording only fits a medicine; the second is just usual for one.
_FIRM = re.compile(
    r"\b(?:prescribed(?: me| him| her)?|(?:mgs?|mcg|iu|doses?|units|prescription|script) (?:of|for)|\d+ mgs?"
    r"|overdosed on|(?:weaning|weaned|tapering|tapered) off(?: of)?|injected|injecting)(?: my| the| some)? _"
    r"|_ (?:\d+ ){1,2}(?:mgs?|mcg|iu)\b"
    r"|_ (?:pills?|tablets?|tabs|capsules?|supplements?|infusions?|injections?|doses?|dosage|prescription"
    r"|withdrawals?|overdose|toxicity|side [ae]ffects?|inhaler|gummies|xr|er|cr)\b"
)
_USUAL = re.compile(
    r"\b(?:(?:take|takes|taking|took|taken|popped|popping)(?: my| an?| some| \d+| two| half an?)?"
    r"|(?:been|m|am|im|was|while|me|back|started|being|weeks?|months?|years?|days?) on"
    r"|(?:feel|feeling|felt|gained|lost|got|get) (?:\w+ ){1,3}on"
    r"|(?:started|starting|stopped|stopping|quit|quitting)|(?:came|come|coming|went|got) off(?: of)?"
    r"|switch(?:ed|ing)? (?:to|from)) _"
    r"|_ (?:(?:is |has |was )?(?:makes?|made|making|gives?|gave|giving|given|knock(?:s|ed)) (?:me|my)"
    r"|patch|patches|shots?|pens?|cream|gel|kick(?:s|ed|ing) in)\b"
)


# Things that are no medicines are also written of like this, so it counts only beside talk of medicine.
_LOOSE = re.compile(
    r"\b(?:on|from|since|because of|thanks to|due to|tried|allergic to)(?: my| the)? _"
    r"|_ (?:\w+ )?(?:gave|gives|made|makes|caus(?:e|es|ed|ing)|help(?:s|ed|ing)|works|worked|got|has|had)"
    r" (?:me|my|him|his|her)\b"
)


def has_context(needs: Needs, words: Sequence[str], first: int, last: int, *, drug_nearby: bool) -> bool:
    """Whether `words[first:last]` has the context that it needs."""
    before, after = words[max(0, first - TOPIC_WINDOW) : first], words[last : last + TOPIC_WINDOW]
    phrase = " ".join([*before[-5:], "_", *after[:3]])
    if _FIRM.search(phrase):
        return True
    usual = bool(_USUAL.search(phrase))
    if needs == Needs.PHRASE and not (usual or _LOOSE.search(phrase)):
        return False
    if needs == Needs.TOPIC and usual:
        return True
    around = [*before, "_", *after]
    return drug_nearby or not _TOPIC.isdisjoint(around) or bool(_TOPIC_PHRASES.search(" ".join(around)))
