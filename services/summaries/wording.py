"""Every fixed sentence of a summary, in English. Tests hold them to US grade 8, with no hard word."""

from datetime import date

from ...config.glossary import Gloss

MIN_PEOPLE = 5
"""A smaller count is never shown: it could point to a person, and it says little."""

CAUTIONS = (
    "Posts do not show that a medicine is the cause of a problem.",
    "They also do not show how often a problem happens.",
    "Talk to your doctor before you make any change to your medicine.",
    "If you feel very sick or not safe, get help right away.",
)
SERIOUS = "This can be serious. Contact a doctor right away if you think you or someone else is at risk."
NO_ENTRY = "We do not have plain words for this yet. A doctor can tell you what it means."
LABEL = {
    True: "It is on the label as a side effect.",
    False: "It is not on our copy of the label.",
}
NEAR_LABEL = "The label names a problem much like it."
TREATED = "This medicine works against this problem. It may have come back when people were off it."
OLD_LABEL = "Our copy of the label may be out of date. Read the paper that came with your medicine."
NO_LABEL = "We do not know what is on the label of this medicine."
LISTED = "The problems that the most people named come first."
NONE_LISTED = f"No one problem was named by {MIN_PEOPLE} or more people, so there is no list."
TOO_FEW = (
    f"We found posts about this medicine from fewer than {MIN_PEOPLE} people. That is too few to sum up."
)
LEFT_OUT = f"We leave out any problem that fewer than {MIN_PEOPLE} people wrote about."
NAMELESS = "Some posts came with no name, so we may have counted a person more than once."
SAMPLE = "This is only a sample. The posts were made up."
MACHINE_MADE = (
    "A computer read the posts and wrote the plain words. It can be wrong. No doctor has checked them."
)
CONFIRMED_ONLY = "We count only the reports that a person on our team has read and confirmed."

BEFORE = "Before you read on"
MOST_REPORTED = "What people wrote about most"
OTHERS = "Other problems that people wrote about"
ABOUT = "About this page"

GET_HELP = "Get help if"
CALL = {
    True: "Call for emergency help now if you have these signs.",
    False: "Call a doctor right away if you have these signs.",
}
"""By whether it is an emergency."""
FROM_LABEL = "From the label"
UNMARKED = "We add the signs with no mark just to be safe. They do not come from the label."
OTHER_WARNINGS = "More signs to look for"
ASK = "Ask your doctor or pharmacist what signs to look for."
NOT_COMPLETE = "This list does not name every risk. Get help for any problem that is severe or worries you."


def title(medicine: str) -> str:
    return f"What people have posted about {medicine}"


def period(first: date | None, last: date | None) -> list[str]:
    bounds = " ".join(
        f"{word} {_day(day)}" for word, day in (("from", first), ("up to", last)) if day is not None
    )
    return [f"This covers posts {bounds}."] if bounds else []


def brand_of(brand: str, drug: str, others: list[str]) -> str:
    such = f", such as {_listing(others)}" if others else ""
    return (
        f"{brand} is a brand of {drug}. We also count posts about its other brands{such}. "
        "Some posts name no brand."
    )


def pooled(brands: list[str]) -> str:
    return f"We count posts about all of its brands, such as {_listing(brands)}."


def posters(people: int) -> str:
    return f"We found posts about this medicine from {people:,} people."


def reporters(people: int) -> str:
    return f"{people:,} people wrote about this."


def withdrawal(people: int) -> str:
    return f"Of these people, {people:,} wrote of trouble when they cut down or came off the medicine."


def set_aside(names: list[str]) -> str:
    return (
        f"People also wrote about {_listing(names)}. The medicine works against such problems. "
        "They may come back when people are off it, so they are not in the main list."
    )


def reviewed(confirmed: int, reports: int) -> str:
    if not confirmed:
        return f"No person has reviewed any of the {reports:,} reports counted here."
    return f"People on our team have reviewed {confirmed:,} of the {reports:,} reports counted here."


def label_used(product: str, dated: date) -> str:
    return f"We used the label for {product} from {_day(dated)}."


def also_on_label(names: list[str]) -> str:
    return f"The label also warns of: {'; '.join(names)}."


def also_posted(names: list[str]) -> str:
    return f"People also wrote about: {'; '.join(names)}."


def medical_name(gloss: Gloss) -> str:
    return gloss.terms[0] if gloss.terms else gloss.concept


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def _listing(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
