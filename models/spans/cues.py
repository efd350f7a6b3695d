"""The words that explain why a mention is not a report."""

import re

from ..records import Status

_REACH = 90  # characters before a mention in which a cue is looked for
_CLAUSE_END = re.compile(
    r"[.!?;\n](?!\d)|\b(?:but|except|although|though|however|apart from|other than|besides)\b", re.I
)

_CUE_WORDS: dict[Status, str] = {
    "negated": r"no|not|never|none|neither|nor|without|zero|free of|\w+n['’]t|(?:do|does|did|have|has)nt",
    "hypothetical": r"if|whether|might|may|could|would|will|scared|afraid|worried|nervous|fear\w*"
    r"|hop(?:e|ing)|wonder\w*|risk|warn\w*|expect\w*|does|can",
    "indication": r"for(?: my| her| his)?|treat\w*|help\w*|diagnosed|prescribed|control\w*|before|history of",
    "benefit": r"help\w*|fixed|cured|gone|finally|thanks|happy|love|better|improved",
    "not_personal": r"study|studies|research\w*|link(?:s|ed)|lawsuits?|lawyers?|attorneys?|buy|fda|people"
    r"|patients|can cause|lol|lmao",
}
_CUES = {status: re.compile(rf"\b(?:{words})\b", re.I) for status, words in _CUE_WORDS.items()}


def cue_for(text: str, start: int, end: int, status: Status) -> str | None:
    """The nearest cue for this status in the mention's clause, looking before it first."""
    pattern = _CUES.get(status)
    if pattern is None:
        return None
    before = pattern.findall(_CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1])
    after = pattern.findall(_CLAUSE_END.split(text[end : end + _REACH])[0])
    return next(iter([*reversed(before), *after]), None)
