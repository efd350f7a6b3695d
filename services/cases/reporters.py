"""A first guess at who the writer is to the patient. It is only a form's default, and says when it doubts."""

import re
from collections.abc import Sequence

from ..listings.posts import Mention, StoredPost
from .record import ReporterKind

_KIN = (
    "mother|mom|mum|father|dad|parents?|husband|hubby|wife|spouse|partner|son|daughter|child|kid|baby|toddler|"
    "brother|sister|grand(?:ma|pa|mother|father|son|daughter)|aunt|uncle|cousin|niece|nephew"
)
_DESCRIBING = r"\d[\w./-]*|years?|yrs?|months?|old|older|younger|elderly|late|little|teenage|best"
_PERSON = re.compile(
    rf"\b(?:(?:my|our)(?: (?:{_DESCRIBING})){{0,5}} "
    rf"(?:(?P<relative>{_KIN})|(?P<professional>patients?)|(?P<other>(?:boy|girl)?friend|colleague|neighbou?r))"
    r"|(?P<patient>i|me|my|myself))\b",
    re.IGNORECASE,
)
_KINDS: tuple[ReporterKind, ...] = ("relative", "professional", "other", "patient")


def guess_reporter(post: StoredPost, reports: Sequence[Mention]) -> ReporterKind:
    """The last person named before the first event, or else the first after it.

    "My son started it and I saw a rash" and "My son was fine but I got a rash" are both left unknown.
    """
    start = min([one.start for one in reports or post.evidence], default=0)
    people = [
        (match.start(), kind) for match in _PERSON.finditer(post.text or "") for kind in _KINDS if match[kind]
    ]
    before = [kind for at, kind in people if at <= start]
    if not before:
        return people[0][1] if people else "unknown"
    return "unknown" if before[-1] == "patient" and len(set(before)) > 1 else before[-1]
