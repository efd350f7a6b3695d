"""Whether "the pill" is the contraceptive. Far more often it is whichever medicine is being talked of."""

import re

from .classes import Classes
from .matcher import Match
from .text import name_key

THE_PILL = "the pill"
_ORAL, _ANY = "oral contraceptive", "contraceptive"

_TALK = re.compile(
    r"\b(?:contracepti|pregnan|condom|ovulat|menstrua|spotting|gyn|obgyn|pcos|endometriosis"
    r"|(?:my|her|a|no|heavy|irregular|painful|missed) periods?\b(?! of))"
)
_BEFORE = re.compile(r"\b(?:on|off|off of|started|starting|stopped|stopping|quit|quitting) $")
_EFFECT = re.compile(
    r" (?:\w+ )?(?:g[ai]ves?|giv(?:en|ing)|ma[dk]es?|making|caus(?:e[sd]|ing)|ruined|wrecked|killed|messed)\b"
)
_ANOTHER_THING = re.compile(
    r"[ -](?:bottle|box|case|form|version|cutter|splitter|organi[sz]er|mill|press|itself|size|in half)"
)


def without_other_pills(
    matches: list[Match], folded: str, subject: str | None, classes: Classes
) -> list[Match]:
    """Drop each "the pill" that may be the product under review, another drug in the post, or any tablet."""
    pills = [
        match
        for match in matches
        if match.name.generic == _ORAL and name_key(folded[match.start : match.end]) == THE_PILL
    ]
    if not pills:
        return matches
    dropped = set(pills)
    others = [match for match in matches if match not in dropped]
    pills = [pill for pill in pills if not _ANOTHER_THING.match(folded, pill.end)]
    named = {subject} if subject else {match.name.generic for match in others}
    kinds = {kind for name in named for kind in (name, *classes.of(name))}
    if subject:
        meant = _ANY in kinds and (subject == _ORAL or _ORAL not in kinds)  # as in a review of an IUD
    elif named:
        meant = _ANY in kinds or (bool(_TALK.search(folded)) and _is_taken(pills, folded))
    else:
        meant = bool(_TALK.search(folded)) or _is_taken(pills, folded)
    return sorted([*others, *pills]) if meant else others


def _is_taken(pills: list[Match], folded: str) -> bool:
    return any(
        _BEFORE.search(folded, max(0, pill.start - 10), pill.start) or _EFFECT.match(folded, pill.end)
        for pill in pills
    )
