"""Plain wording that settles a mention's status, whatever the tagger said.

The tagger learned from few examples of each of these, and they leave little room for doubt.
"""

import re

from ..records import Status

_REACH = 90  # characters before a mention that are looked at
_NOT = r"(?:\b(?:not|never)|\w*n['’]t|\b(?:do|does|did|have|has|had|is|was|are|were|wo|ai)nt)"
# The words that can stand between a cue and the mention that it governs: "didn't [give me any] nausea".
_BRIDGE = (
    r"(?:\s+(?:really|even|actually|ever|yet|once|also|just|still|been|be|being|have|had|having|get|gets|got"
    r"|gotten|getting|give|gives|gave|given|giving|make|makes|made|making|cause|causes|caused|causing|feel"
    r"|felt|feeling|like|notice|noticed|experience|experienced|experiencing|develop\w*|suffer\w*|from|through"
    r"|me|you|u|him|her|any|a|an|single|at all|to|seem|going|gonna|become|leave|left|turn\w*|into|with|of"
    r"|signs?|major|severe|bad|terrible|horrible|awful|crazy|weird|real|serious|much|that|very|super))*"
)
_NEGATION = re.compile(rf"(?:\b(?:no|without|zero|neither|nor)|{_NOT}){_BRIDGE}\s+#?$", re.I)
# Some cues reach further, over any words but those that start a new thought. Each reach is the longest
# that overruled few true reports in the training data.
_NEW_THOUGHT = r"(?:but|because|cause|cuz|since|until|till|though|so|and|now|just|only|except|when|why|how)"
_WORD = rf"(?: (?!{_NEW_THOUGHT}\b)[\w#@'’-]+)"
_DENIED_CAUSE = re.compile(
    rf"(?:{_NOT}(?: \w+)? (?:mak(?:e|es|ing)|made|giv(?:e|es|en|ing)|gave|caus(?:e|es|ed|ing)){_WORD}{{0,7}}"
    rf"|{_NOT} (?:responsible|to blame) for{_WORD}{{0,2}}|\bno (?:trace|sign|hint)s?{_WORD}? of{_WORD}{{0,2}}"
    rf"|\bnot(?! (?:only|to|even|able|much|enough|good|fun|worth|sure)\b){_WORD}{{1,2}}) #?$",
    re.I,
)
_DENIED_AFTER = re.compile(
    rf" (?:(?:is|are|was|were|did|has|have) )?{_NOT} (?:been )?"
    r"(?:happen\w*|occur\w*|came|showed up|an? (?:problem|issue)|one of"
    r"|(?:an? )?(?:\w+ )?side[ -]?effects?)\b|\? (?:none|nope|not at all)\b",
    re.I,
)
_SUPPOSITION = re.compile(
    rf"\b(?:(?:might|may|maybe|perhaps|possibly|possible that|whether|(?:wonder(?:ing)?|not sure) if)"
    rf"{_WORD}{{0,4}}|probably{_WORD}{{0,2}}|risk(?:s|ing)?{_WORD}{{0,3}}"
    rf"|(?<!i )could(?! (?:not|barely|hardly)){_BRIDGE}) #?$",
    re.I,
)
_UNABLE = re.compile(
    r"\b(?:can['’]?t|cannot|could ?n[o'’]?t|unable)\b[^.!?\n]*$", re.I
)  # "can't eat without nausea"
_CARRYING_ON = re.compile(r"(?:can['’]?t|cannot|couldn['’]?t|won['’]?t) (?:stop|quit)|keeps?|kept", re.I)
# "Never had a rash before", "never had a headache like this" and "nothing except a rash" are reports.
_UNTIL_NOW = re.compile(
    r"[^.!?\n]{0,45}?\b(?:before(?! (?:and|or)\b)|until|till?|prior|like (?:this|that|these)"
    r"|(?:this|that|so) bad|in my life)\b",
    re.I,
)
_EXCEPTION = re.compile(
    r"\b(?:effects?|problems?|issues?|complaints?|nothing)\b[^.!?\n]{0,40}"
    r"\b(?:except(?: for)?|other than|apart from|aside from|besides)(?: \w+){0,3} $",
    re.I,
)
# Lacking one of these is itself the symptom.
_WANTED = re.compile(
    r"(?:appetite|hung(?:er|ry)|libido|sex(?:ual)? (?:drive|desire)|energy|motivation|emotions?|feelings"
    r"|orgasms?|erections?|sleep(?:ing)?|slept|eat(?:en|ing)?|periods?|(?:sense of )?(?:taste|smell)"
    r"|concentrat(?:e|ion)|focus|bowel movements?|poop(?:ed|ing)?|remember|breathe|function)"
    r"(?: (?:at all|well|much|properly|anything))?",
    re.I,
)
# After a negation these may be a symptom too ("not able to walk"), so the tagger's answer stands.
_ABILITY = re.compile(
    r"(?:able|feel|sleep|eat|walk|mov|think|stay|keep|stop|well|good|right|myself|care|interest|desire"
    r"|strength|balance|control|memory|wake|get|stand|see|hear|breath)(?:e|ing)?\b"
    r"(?! (?:problem|issue|loss|change|trouble|disturb))",
    re.I,
)
# In "doesn't make me hungry" it is an effect that is denied, not hunger that is missed.
_CAUSING = re.compile(r"\b(?:mak|mad|caus|giv|gav|lea|lef)\w+", re.I)
_OWN_NEGATION = re.compile(rf"(?:no|zero|{_NOT}) ", re.I)
_PITCH = re.compile(
    r"\b(?:call (?:us|our|now|today|1)|contact (?:us|our)|free (?:consultation|case review|shipping)"
    r"|entitled to|(?:our|injury) (?:lawyers|attorneys|law firm)|(?:buy|order)\b[^.!?\n]{1,30}\bonline"
    r"|no prescription (?:needed|required)|(?:promo|discount) code)\b",
    re.I,
)
_OWN_VOICE = re.compile(r"\b(?:i|my|me)\b", re.I)


def is_advert(text: str) -> bool:
    return not _OWN_VOICE.search(text) and bool(_PITCH.search(text))


def only_says_it_goes_on(phrase: str) -> bool:
    """In "can't stop shaking" the symptom is the shaking, and the rest is no second one."""
    return bool(_CARRYING_ON.fullmatch(phrase))


def overrule(text: str, start: int, end: int, status: Status) -> tuple[Status, int]:
    """The mention's status, and its start, which takes in a negation that is part of the symptom."""
    if status not in ("reported", "negated"):
        return status, start
    reach = max(0, start - _REACH)
    if (own := _OWN_NEGATION.match(text, start, end)) and _WANTED.fullmatch(text, own.end(), end):
        return "reported", start
    if negation := _NEGATION.search(text, reach, start):
        if negation[0].lower().startswith("without") and _UNABLE.search(text, reach, negation.start()):
            return status, start
        if _WANTED.fullmatch(text, start, end) and not _CAUSING.search(negation[0]):
            return "reported", negation.start()
        if _UNTIL_NOW.match(text, end):
            return "reported" if negation[0].lower().startswith("never") else status, start
        return status if _ABILITY.match(text, start) else "negated", start
    if status == "negated":
        return "reported" if _EXCEPTION.search(text, reach, start) else status, start
    if _DENIED_AFTER.match(text, end) and not _UNTIL_NOW.match(text, end):
        return "negated", start
    if _DENIED_CAUSE.search(text, reach, start) and not _ABILITY.match(text, start):
        return status if _UNTIL_NOW.match(text, end) else "negated", start
    return "hypothetical" if _SUPPOSITION.search(text, reach, start) else status, start
