"""Posts that only pass on someone else's words, where only the text marks them."""

import re

from ..models.judging.quotations import PASSAGE, quoted_passages
from .links import LINK

_RELAY = r"(?:rt|mt|repost|retweet)[.:]? ?@\w"
_RETWEET = re.compile(rf"""[\s"“'.]*(?:@\w+:? +){{0,5}}{_RELAY}""", re.IGNORECASE)
_OPENS_WITH_QUOTE = re.compile(r'\s*(?:@\w+ +){0,5}(?:["“>]|&gt;)')
_NOT_WORDS = re.compile(rf"{LINK}|[@#]\w+")


def is_repost(text: str) -> bool:
    """Whether a text is someone else's, with no words of its own.

    >>> is_repost("RT @ada: Zoloft made me dizzy"), is_repost("same here RT @ada: Zoloft made me dizzy")
    (True, False)
    """
    if _RETWEET.match(text):
        return True
    if not (_OPENS_WITH_QUOTE.match(text) and quoted_passages(text)):
        return False
    return not any(map(str.isalpha, _NOT_WORDS.sub("", PASSAGE.sub("", text))))
