"""The English wording that the rules look for."""

import re

from ..records import Status

_NOT = r"(?:\b(?:not|never)|\w*n['’]t|\b(?:do|does|did|have|has|had|is|was|are|were|wo|ai)nt)"
# The words that can stand between a cue and the mention that it governs: "didn't [give me any] nausea".
_BRIDGE = (
    r"(?:\s+(?:really|even|actually|ever|yet|once|also|just|still|been|be|being|have|had|having|get|gets|got"
    r"|gotten|getting|give|gives|gave|given|giving|make|makes|made|making|cause|causes|caused|causing|feel"
    r"|felt|feeling|like|notice|noticed|experience|experienced|experiencing|develop\w*|suffer\w*|from|through"
    r"|me|you|u|him|her|any|a|an|single|at all|to|seem|going|gonna|become|leave|left|turn\w*|into|with|of"
    r"|signs?|major|severe|bad|terrible|horrible|awful|crazy|weird|real|serious|much|that|very|super))*"
)
NEGATION = re.compile(rf"(?:\b(?:no|without|zero|neither|nor)|{_NOT}){_BRIDGE}\s+#?$", re.I)
# Some cues reach further, over any words but those that start a new thought. Each reach is the longest
# that overruled few true reports in the training data.
_NEW_THOUGHT = r"(?:but|because|cause|cuz|since|until|till|though|so|and|now|just|only|except|when|why|how)"
_WORD = rf"(?: (?!{_NEW_THOUGHT}\b)[\w#@'’-]+)"
DENIED_CAUSE = re.compile(
    rf"(?:{_NOT}(?: \w+)? (?:mak(?:e|es|ing)|made|giv(?:e|es|en|ing)|gave|caus(?:e|es|ed|ing)){_WORD}{{0,7}}"
    rf"|{_NOT} (?:responsible|to blame) for{_WORD}{{0,2}}|\bno (?:trace|sign|hint)s?{_WORD}? of{_WORD}{{0,2}}"
    rf"|\bnot(?! (?:only|to|even|able|much|enough|good|fun|worth|sure)\b){_WORD}{{1,2}}) #?$",
    re.I,
)
DENIED_AFTER = re.compile(
    rf" (?:(?:is|are|was|were|did|has|have) )?{_NOT} (?:been )?"
    r"(?:happen\w*|occur\w*|came|showed up|an? (?:problem|issue)|one of"
    r"|(?:an? )?(?:\w+ )?side[ -]?effects?)\b|\? (?:none|nope|not at all)\b",
    re.I,
)
SUPPOSITION = re.compile(
    rf"\b(?:(?:might|may|maybe|perhaps|possibly|possible that|whether|(?:wonder(?:ing)?|not sure) if)"
    rf"{_WORD}{{0,4}}|probably{_WORD}{{0,2}}|risk(?:s|ing)?{_WORD}{{0,3}}"
    rf"|(?<!i )could(?! (?:not|barely|hardly)){_BRIDGE}) #?$",
    re.I,
)
UNABLE = re.compile(
    r"\b(?:can['’]?t|cannot|could ?n[o'’]?t|unable)\b[^.!?\n]*$", re.I
)  # "can't eat without nausea"
CARRYING_ON = re.compile(r"(?:can['’]?t|cannot|couldn['’]?t|won['’]?t) (?:stop|quit)|keeps?|kept", re.I)
# "Never had a rash before", "never had a headache like this" and "nothing except a rash" are reports.
UNTIL_NOW = re.compile(
    r"[^.!?\n]{0,45}?\b(?:before(?! (?:and|or)\b)|until|till?|prior|like (?:this|that|these)"
    r"|(?:this|that|so) bad|in my life)\b",
    re.I,
)
EXCEPTION = re.compile(
    r"\b(?:effects?|problems?|issues?|complaints?|nothing)\b[^.!?\n]{0,40}"
    r"\b(?:except(?: for)?|other than|apart from|aside from|besides)(?: \w+){0,3} $",
    re.I,
)
# Lacking one of these is itself the symptom.
WANTED = re.compile(
    r"(?:appetite|hung(?:er|ry)|libido|sex(?:ual)? (?:drive|desire)|energy|motivation|emotions?|feelings"
    r"|orgasms?|erections?|sleep(?:ing)?|slept|eat(?:en|ing)?|periods?|(?:sense of )?(?:taste|smell)"
    r"|concentrat(?:e|ion)|focus|bowel movements?|poop(?:ed|ing)?|remember|breathe|function)"
    r"(?: (?:at all|well|much|properly|anything))?",
    re.I,
)
# After a negation these may be a symptom too ("not able to walk"), so the tagger's answer stands.
ABILITY = re.compile(
    r"(?:able|feel|sleep|eat|walk|mov|think|stay|keep|stop|well|good|right|myself|care|interest|desire"
    r"|strength|balance|control|memory|wake|get|stand|see|hear|breath)(?:e|ing)?\b"
    r"(?! (?:problem|issue|loss|change|trouble|disturb))",
    re.I,
)
# In "doesn't make me hungry" it is an effect that is denied, not hunger that is missed.
CAUSING = re.compile(r"\b(?:mak|mad|caus|giv|gav|lea|lef)\w+", re.I)
OWN_NEGATION = re.compile(rf"(?:no|zero|{_NOT}) ", re.I)
PITCH = re.compile(
    r"\b(?:call (?:us|our|now|today|1)|contact (?:us|our)|free (?:consultation|case review|shipping)"
    r"|entitled to|(?:our|injury) (?:lawyers|attorneys|law firm)|(?:buy|order)\b[^.!?\n]{1,30}\bonline"
    r"|no prescription (?:needed|required)|(?:promo|discount) code)\b",
    re.I,
)
OWN_VOICE = re.compile(r"\b(?:i|my|me)\b", re.I)
SENTENCE_END = re.compile(r"[.!?\n]+(?!\d)")
COMPLAINT = re.compile(
    r"\b(?:too (?:much|fast|quickly|thin|skinny)|unwanted|unintended|unintentional\w*|underweight"
    r"|malnourish\w+|scar(?:y|ed|ing)|worr(?:y|ied|ying)|concern\w*|dangerous\w*|unhealthy"
    r"|forc(?:e|ing) myself|(?:can['’]?t|cannot|unable to|barely|hardly) (?:\w+ )?(?:eat|function|stay awake)"
    r"|next (?:day|morning)|all day|groggy|hangover|hungover|at work|driving)\b",
    re.I,
)
UNREAL = re.compile(
    r"\b(?:no|not|never|without|if|should|whether|almost|nearly|might|may|could|would|avoid"
    r"|work(?:s|ing)?|\w+n['’]t)\b"
    r"(?:\W+\w+){0,4}\W*$",
    re.I,
)
EXTENDED_RELEASE = re.compile(  # "ER" that is no emergency room
    r"\bswitch\w*(?: \w+)? to (?:the )?ER\b|\bER (?:version|form|formula\w*|tablets?|pills?|dose)\b", re.I
)
# Nobody reports their own death.
OWN_DEATH = re.compile(
    r"\b(?:i|im|me|my|myself)\b(?:\W+(?:m|am|ve|have|was|just|literally|almost|nearly|so|is|to))*\W*$", re.I
)
FIGURATIVE_DEATH = re.compile(r"\b(?:dying|me|myself|feel\w*|like)\b", re.I)
CLAUSE_END = re.compile(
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
CUES = {status: re.compile(rf"\b(?:{words})\b", re.I) for status, words in _CUE_WORDS.items()}
