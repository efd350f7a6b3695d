"""Other people's words in a post, where only the text marks them. They are not its author's report."""

import re
from typing import TYPE_CHECKING

from ..models import Document

if TYPE_CHECKING:
    from .stages import Stage

_RELAY = r"(?:rt|mt|repost|retweet)[.:]? ?@\w"
_RETWEET = re.compile(rf"""[\s"“'.]*(?:@\w+:? +){{0,5}}{_RELAY}""", re.IGNORECASE)
_OPENS_WITH_QUOTE = re.compile(r'\s*(?:@\w+ +){0,5}(?:["“>]|&gt;)')
_PASSAGE = re.compile(
    r"""
      (?:(?<![\w@\#])(?:rt|mt)[.:]?\ ?@\w+:?)(?s:.*)          # so true RT @ada: ...
    | (?:["“]\ ?@\w+:|“@\w+)(?:[^\n]{0,600}["”]|[^\n]*)     # “@ada: ...” same
    | (?:["“])[^"“”\n]{8,600}["”]\ *(?:[-–—~]|via)\ *@\w+  # "..." via @ada
    | ^[ ]*(?:>|&gt;)(?:[ >"“'*\[]|&gt;)*+[^\W\d_][^\n]*  # but not ">10 lbs" or ">_<"
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_NOT_WORDS = re.compile(r"https?://\S+|[@#]\w+")


def quoted_passages(text: str) -> list[re.Match[str]]:
    """Passages that are credited to another account, or set off with ">". Bare quote marks prove nothing."""
    return list(_PASSAGE.finditer(text)) if "@" in text or ">" in text or "&gt;" in text else []


def is_repost(text: str) -> bool:
    """Whether a text is someone else's, with no words of its own.

    >>> is_repost("RT @ada: Zoloft made me dizzy"), is_repost("same here RT @ada: Zoloft made me dizzy")
    (True, False)
    """
    if _RETWEET.match(text):
        return True
    if not (_OPENS_WITH_QUOTE.match(text) and quoted_passages(text)):
        return False
    return not any(map(str.isalpha, _NOT_WORDS.sub("", _PASSAGE.sub("", text))))


class OwnWordsOnly:
    """Wraps the span stage, so that a reaction in a quoted passage is `not_personal`."""

    def __init__(self, spans: "Stage") -> None:
        self._spans = spans

    @property
    def versions(self) -> dict[str, str]:
        return self._spans.versions

    def __call__(self, documents: list[Document]) -> list[Document]:
        documents = self._spans(documents)
        for document in documents:
            reported = [reaction for reaction in document.reactions if reaction.status == "reported"]
            for passage in quoted_passages(document.post.text) if reported else ():
                for reaction in reported:
                    if passage.start() <= reaction.start < passage.end():
                        # The mark alone: the handle beside it names a person.
                        reaction.status, reaction.cue = (
                            "not_personal",
                            passage[0].partition("@")[0][:2].strip(),
                        )
        return documents
