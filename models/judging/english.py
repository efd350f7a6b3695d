"""The English wording that the rules look for."""

import re

from ..records import Status


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words in any case, however they are spaced and whatever stands for an apostrophe."""
    spaced = pattern.replace(" ", r"\s+").replace("'", r"(?:['’‘`´]|&\#?\w+;)?")
    return re.compile(rf"\b(?:{spaced})(?!\w)", re.IGNORECASE)


_DENIAL = (
    "no|not|never|none|neither|nor|without|zero|free of"
    "|(?:do|does|did|have|has|had|is|was|are|were|wo|ai|ca|could|would|should)n't"
)
DENIAL = _words(_DENIAL)

SENTENCE_END = re.compile(r"[.!?\n]+(?!\d)")
CLAUSE_END = re.compile(
    r"[.!?\n](?!\d)|;\s|"
    + _words("but|except|although|though|however|apart from|other than|besides").pattern,
    re.I,
)

CUES: dict[Status, re.Pattern[str]] = {
    "negated": DENIAL,
    "hypothetical": _words(
        r"if|whether|might|may|could|would|will|scared|afraid|worried|nervous|fear\w*|hop(?:e|ing)|wonder\w*"
        r"|risk|warn\w*|expect\w*|does|can"
    ),
    "indication": _words(
        r"for(?: my| her| his)?|treat\w*|help\w*|diagnosed|prescribed|control\w*|before|history of"
    ),
    "benefit": _words(r"help\w*|fixed|cured|gone|finally|thanks|happy|love|better|improved"),
    "not_personal": _words(
        r"study|studies|research\w*|link(?:s|ed)|lawsuits?|lawyers?|attorneys?|buy|fda|people|patients"
        r"|can cause|lol|lmao"
    ),
}

PITCH = _words(
    r"call (?:us|our|now|today|1)|contact (?:us|our)|free (?:consultation|case review|shipping)|entitled to"
    r"|(?:our|injury) (?:lawyers|attorneys|law firm)|(?:buy|order)\b[^.!?\n]{1,30}\bonline"
    r"|no prescription (?:needed|required)|(?:promo|discount) code"
)
OWN_VOICE = _words("i|my|me")

COMPLAINT = _words(
    r"too (?:much|fast|quickly|thin|skinny)|unwanted|unintended|unintentional\w*|underweight|malnourish\w+"
    r"|scar(?:y|ed|ing)|worr(?:y|ied|ying)|concern\w*|dangerous\w*|unhealthy|forc(?:e|ing) myself"
    r"|(?:can't|cannot|unable to|barely|hardly) (?:\w+ )?(?:eat|function|stay awake)"
    r"|next (?:day|morning)|all day|groggy|hangover|hungover|at work|driving"
)

# What stands just before a death that did not happen: the writer's own, or one that was escaped.
NEARLY = re.compile(
    r"\b(?:almost|nearly|near|(?:could|would)\W*(?:have|ve|of)|close\s+to)\W*(?:\w+\W+)?$", re.I
)
OWN_DEATH = re.compile(
    r"\b(?:i|im|me|my|myself)\b(?:\W+(?:m|am|ve|have|was|just|literally|so|is|to))*\W*$", re.I
)
NO_DEATH = _words(r"dying|me|myself|feel\w*|like|almost|nearly|near")
