"""The columns of a tagger's logits, which it gives for each piece."""

from ..records import CRITERIA, ROLES, STATUSES, TAGS, DetailKind

# A softmax over "no mention" and the six statuses. Every other column is a sigmoid of its own.
OUTSIDE, REPORTED = 0, 1
CLASSES = 1 + len(STATUSES)
BEGINS = CLASSES
HOLDS_REPORT = CLASSES + 1
"""Read at a window's first piece only."""
MENTION_COLUMNS = CLASSES + 2
"""All that a tagger of the first layout gives."""

# At a report: it is blamed on the post's product, on the last drug named before it, on the next one named.
BLAME = slice(MENTION_COLUMNS, MENTION_COLUMNS + 3)
# At a drug's name, and at a window's first piece for the product.
ROLE = slice(BLAME.stop, BLAME.stop + len(ROLES))

DETAILS: dict[str, DetailKind] = {
    "dose": "dose",
    "onset": "onset",
    "age": "age",
    **dict.fromkeys(("female", "male"), "sex"),
    **dict.fromkeys(("stopped", "reduced", "continued"), "action"),
    **dict.fromkeys(("recovered", "recovering", "not_recovered", "fatal"), "outcome"),
    "rechallenge": "rechallenge",
}
# At the words that show one. A post's score is that of its highest word.
SIGN_NAMES = ("serious", *CRITERIA, *TAGS, *DETAILS)
SIGN = slice(ROLE.stop, ROLE.stop + len(SIGN_NAMES))
SERIOUS = SIGN.start
COLUMNS = SIGN.stop
