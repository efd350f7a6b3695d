"""The words that explain why a mention is not a report, and plain negations, which overrule the tagger."""

import re

from ..records import Status

_REACH = 90  # characters before a mention in which a cue is looked for
_CLAUSE_END = re.compile(
    r"[.!?;\n](?!\d)|\b(?:but|except|although|though|however|apart from|other than|besides)\b", re.I
)

_NOT = r"(?:\b(?:not|never|no longer)|n['’]t|\b(?:do|does|did|have|has|had|is|was|are|were)nt)"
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

# A negation that governs what follows directly: "no", "didn't give me any", "I'm not".
_FILLER = (
    r"(?:\s+(?:really|even|actually|ever|yet|once|been|be|being|have|had|having|get|got|gotten|getting"
    r"|give|gave|given|giving|make|makes|made|making|cause|caused|causing|feel|felt|feeling|notice|noticed"
    r"|experience|experienced|experiencing|develop|developed|suffer|suffered|from|me|you|him|her|any|a|an"
    r"|single|at all|to|seem))*"
)
_DIRECT = re.compile(rf"(?:\b(?:no|without|zero|neither|nor)|\w*{_NOT}){_FILLER}\s+#?$", re.I)
# "Never had a rash before" and "never had a headache like this" are reports.
_UNTIL_NOW = re.compile(
    r"[^.!?\n]{0,45}?\b(?:before|until|till?|prior|like (?:this|that|these)|(?:this|that|so) bad"
    r"|in my life)\b",
    re.I,
)
# Lacking one of these is itself the symptom.
_WANTED = re.compile(
    r"(?:\w+ )??(?:appetite|hung(?:er|ry)|thirst|eat|ate|sleep|slept|energy|libido|sex|orgasm|erection"
    r"|motivat|emotion|feel(?:ings)?$|feel (?:my|any)|period|taste|smell|memor|remember|focus|concentrat"
    r"|think|breath|walk|mov|function|interest|desire|drive|strength|balance|bowel|poop|pee\b|well|good"
    r"|right|myself|able|stop|stay|keep|wake|awake)",
    re.I,
)
_NOT_WANTED = re.compile(
    r"(?!energy|hungry|memory)\w+(?:y|less\w*|ness)\b|.*\b(?:loss|lost|problem|issue|change|increase|pain)",
    re.I,
)


def cue_for(text: str, start: int, end: int, status: Status) -> str | None:
    """The nearest cue for this status in the mention's clause, looking before it first."""
    pattern = _CUES.get(status)
    if pattern is None:
        return None
    before = pattern.findall(_CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1])
    after = pattern.findall(_CLAUSE_END.split(text[end : end + _REACH])[0])
    return next(iter([*reversed(before), *after]), None)


def direct_negation(text: str, start: int, end: int) -> re.Match[str] | None:
    """The negation that stands right before a mention, unless it means "not until now"."""
    match = _DIRECT.search(text, max(0, start - _REACH), start)
    return None if match is None or _UNTIL_NOW.match(text, end) else match


def is_wanted(phrase: str) -> bool:
    """Whether negating this phrase makes a symptom, as in "no appetite" or "didn't sleep"."""
    return bool(_WANTED.match(phrase)) and not _NOT_WANTED.match(phrase)
