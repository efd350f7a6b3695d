"""What both taggers give for each piece, and the thresholds that turn it into mentions."""

from ..records import STATUSES

# Columns of a tagger's logits: no mention, the six statuses, "a mention begins here", and, read at
# the window's first piece only, "this window holds a report".
OUTSIDE, REPORTED = 0, 1
CLASSES = 1 + len(STATUSES)
BEGINS, HOLDS_REPORT = CLASSES, CLASSES + 1
COLUMNS = CLASSES + 2
