"""Every fixed sentence of a summary. Tests hold them to US grade 8, with no hard word."""

from datetime import date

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
OLD_LABEL = "Our copy of the label may be out of date. Read the paper that came with your medicine."
NO_LABEL = "We do not know what is on the label of this medicine."
LISTED = "Here are the problems they wrote about. The ones that the most people named come first."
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


def title(drug: str) -> str:
    return f"What people have posted about {drug}"


def period(first: date | None, last: date | None) -> list[str]:
    bounds = " ".join(
        f"{word} {day.day} {day:%B} {day.year}" for word, day in (("from", first), ("up to", last)) if day
    )
    return [f"This covers posts {bounds}."] if bounds else []


def posters(people: int) -> str:
    return f"We found posts about this medicine from {people:,} people."


def reporters(people: int) -> str:
    return f"{people:,} people wrote about this."


def heading(concept: str, plain: str | None) -> str:
    """The plain name with the medical term beside it, unless they are the same."""
    if plain is None or plain.casefold() == concept.casefold():
        return concept
    return f"{plain[0].upper()}{plain[1:]} ({concept})"
