"""Links as people and apps write them. Bluesky's app leaves out the scheme, and cuts the rest short."""

LINK = (
    r"https?://\S+|www\.\S+"
    # It starts only where a run starts, which keeps the search linear.
    r"|(?<![\w.@-])(?:[\w-]++\.){1,4}(?:[a-z]{2,12}/\S*|(?:com|org|net|gov|edu|info|io|co\.uk|app)\b)"
)
"""A pattern, for text in lower case."""
