"""The sentences of `wording`, in French and under the same names. They are model-written."""

from datetime import date

from ...config.glossary import Gloss
from .wording import MIN_PEOPLE

CAUTIONS = (
    "Ces messages ne prouvent pas qu'un médicament est la cause d'un problème.",
    "Ils ne disent pas non plus si un problème arrive souvent.",
    "Parlez à votre médecin avant de changer quoi que ce soit à votre traitement.",
    "Si vous vous sentez très mal ou en danger, demandez de l'aide tout de suite.",
)
SERIOUS = "Cela peut être grave. Appelez vite un médecin si vous pensez que vous ou un proche êtes en danger."
NO_ENTRY = "Nous n'avons pas encore de mots simples pour cela. Un médecin peut vous l'expliquer."
LABEL = {
    True: "La notice parle de cet effet.",
    False: "Notre copie de la notice n'en parle pas.",
}
NEAR_LABEL = "La notice parle d'un problème très proche."
TREATED = "Ce médicament agit contre ce problème. Il a pu revenir quand les gens ne le prenaient plus."
OLD_LABEL = "Notre copie de la notice est peut-être ancienne. Lisez celle qui est dans la boîte."
NO_LABEL = "Nous ne savons pas ce que dit la notice de ce médicament."
LISTED = "Les problèmes dont on parle le plus viennent en premier."
NONE_LISTED = f"Aucun problème n'a été cité par au moins {MIN_PEOPLE} personnes. Il n'y a donc pas de liste."
TOO_FEW = f"Moins de {MIN_PEOPLE} personnes ont parlé de ce médicament. C'est trop peu pour faire un résumé."
LEFT_OUT = f"Nous ne montrons pas les problèmes dont moins de {MIN_PEOPLE} personnes ont parlé."
NAMELESS = "Certains messages sont sans nom. Nous avons donc pu compter une personne plus d'une fois."
SAMPLE = "Ceci n'est qu'un exemple. Les messages sont inventés."
MACHINE_MADE = (
    "Les messages sont en anglais. Un ordinateur les a lus et a écrit ces mots simples. Il peut se tromper. "
    "Aucun médecin ne les a vérifiés."
)
CONFIRMED_ONLY = "Nous comptons seulement les cas qu'une personne de notre équipe a lus et confirmés."

BEFORE = "Avant de lire la suite"
MOST_REPORTED = "Ce dont les gens parlent le plus"
OTHERS = "Autres problèmes dont les gens parlent"
ABOUT = "À propos de cette page"

GET_HELP = "Demandez de l'aide si"
CALL = {
    True: "Appelez les secours tout de suite si vous avez ces signes.",
    False: "Appelez un médecin sans attendre si vous avez ces signes.",
}
FROM_LABEL = "Selon la notice"
UNMARKED = "Les signes sans mention ne viennent pas de la notice. Nous les donnons par prudence."
OTHER_WARNINGS = "Autres signes à surveiller"
ASK = "Demandez à votre médecin ou à votre pharmacien quels signes surveiller."
NOT_COMPLETE = (
    "Cette liste ne dit pas tous les risques. Demandez de l'aide si un problème est grave ou vous inquiète."
)

_SEMICOLON = "\u00a0; "
_MONTHS = (
    *("janvier", "février", "mars", "avril", "mai", "juin"),
    *("juillet", "août", "septembre", "octobre", "novembre", "décembre"),
)


def title(medicine: str) -> str:
    return f"{medicine[:1].upper()}{medicine[1:]}\u00a0: ce que les gens en disent"


def period(first: date | None, last: date | None) -> list[str]:
    if first and last:
        return [f"Les messages vont du {_day(first)} au {_day(last)}."]
    if first:
        return [f"Les messages commencent le {_day(first)}."]
    return [f"Les messages vont jusqu'au {_day(last)}."] if last else []


def brand_of(brand: str, drug: str, others: list[str]) -> str:
    such = f", comme {_listing(others)}" if others else ""
    return (
        f"{brand} est une marque du médicament {drug}. "
        f"Nous comptons aussi les messages sur ses autres marques{such}. Certains ne donnent pas de marque."
    )


def pooled(brands: list[str]) -> str:
    return f"Nous comptons les messages sur toutes ses marques, comme {_listing(brands)}."


def posters(people: int) -> str:
    return f"En tout, {_number(people)} personnes ont parlé de ce médicament."


def reporters(people: int) -> str:
    return f"{_number(people)} personnes en ont parlé."


def withdrawal(people: int) -> str:
    return f"Parmi elles, {_number(people)} parlent de problèmes après une baisse ou un arrêt des doses."


def set_aside(names: list[str]) -> str:
    return (
        f"Les gens parlent aussi de ceci\u00a0: {_listing(names)}. Le médicament agit contre ces problèmes. "
        "Ils peuvent revenir quand on ne le prend plus. Ils ne sont donc pas dans la liste."
    )


def reviewed(confirmed: int, reports: int) -> str:
    if not confirmed:
        return f"Personne n'a encore vérifié les {_number(reports)} cas comptés ici."
    return f"Notre équipe a vérifié {_number(confirmed)} des {_number(reports)} cas comptés ici."


def label_used(product: str, dated: date) -> str:
    return f"Nous avons lu la notice du produit {product}, en date du {_day(dated)}."


def also_on_label(names: list[str]) -> str:
    return f"La notice parle aussi de ces dangers\u00a0: {_SEMICOLON.join(names)}."


def also_posted(names: list[str]) -> str:
    return f"Les gens parlent aussi de ces problèmes\u00a0: {_SEMICOLON.join(names)}."


def medical_name(gloss: Gloss) -> str:
    return gloss.terms[0] if gloss.terms else gloss.plain


def _day(day: date) -> str:
    return f"{'1er' if day.day == 1 else day.day} {_MONTHS[day.month - 1]} {day.year}"


def _number(count: int) -> str:
    return f"{count:,}".replace(",", "\u00a0")


def _listing(names: list[str]) -> str:
    return " et ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
