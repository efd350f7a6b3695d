"""Other people's words in a post, where only the text marks them."""

import re

PASSAGE = re.compile(
    r"""
      (?:(?<![\w@\#])(?:rt|mt)[.:]?\ ?@\w+:?)(?s:.*)          # so true RT @ada: ...
    | (?:["“]\ ?@\w+:|“@\w+)(?:[^\n]{0,600}["”]|[^\n]*)     # “@ada: ...” same
    | (?:["“])[^"“”\n]{8,600}["”]\ *(?:[-–—~]|via)\ *@\w+  # "..." via @ada
    | ^[ ]*(?:>|&gt;)(?:[ >"“'*\[]|&gt;)*+[^\W\d_][^\n]*  # but not ">10 lbs" or ">_<"
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def quoted_passages(text: str) -> list[re.Match[str]]:
    """Passages that are credited to another account, or set off with ">". Bare quote marks prove nothing."""
    return list(PASSAGE.finditer(text)) if "@" in text or ">" in text or "&gt;" in text else []
