"""Links, e-mail addresses and handles, which are not searched for names."""

import re

# Each branch starts at a fixed mark or at the start of a run, which keeps the search linear.
_LINK_OR_HANDLE = re.compile(
    r"(?:https?://|\bwww\.)\S+"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+"
    r"|(?<![\w@])@[\w-]++(?:[.@][\w-]++)*"
    r"|(?<![\w/])/?u/[\w-]+"
    r"|(?<![\w.-])(?:[\w-]++\.){1,4}(?:com|org|net|gov|edu|info|io|co\.uk|ly|(?:co|be|me|app)(?=/))\b(?:/\S*)?"
)
_MAY_HOLD_LINK = re.compile(r"[@/]|\.\w")
_PLAIN_LINK = re.compile(r"https?://\S+")


def without_plain_links(folded: str) -> str:
    """Quick, but it moves offsets."""
    return _PLAIN_LINK.sub("", folded) if "://" in folded else folded


def mask_links(folded: str) -> str:
    """`folded` with bars in place of each link, address and handle."""
    pieces, done = [], 0
    # The full pattern is slow, so it sees only the stretches between spaces that hold one of its marks.
    while mark := _MAY_HOLD_LINK.search(folded, done):
        start = max(done, folded.rfind(" ", done, mark.start()))
        end = folded.find(" ", mark.end())
        end = len(folded) if end < 0 else end
        pieces += [folded[done:start], _LINK_OR_HANDLE.sub(_bars, folded[start:end])]
        done = end
    return "".join([*pieces, folded[done:]])


def _bars(link: re.Match[str]) -> str:
    return "|" * len(link[0])
