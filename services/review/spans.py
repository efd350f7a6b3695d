"""What a decision on a span comes to: which reaction it is about, and what it leaves unsaid."""

from ...config import UserError
from ...models.records import Document
from ..listings.posts import Mention, StoredPost
from ..store.overlay import likely_drugs
from ..vocabulary.names import Names
from .changes import Decision


def target(post: StoredPost, decision: Decision, concept_id: str | None) -> Mention | None:
    """The reaction that a decision is about, or None for a new one."""
    start, end = decision.start, decision.end
    touched = [mention for mention in post.reactions if mention.start < end and start < mention.end]
    for mention in touched:
        if (mention.start, mention.end) == (start, end):
            return mention
    if decision.verdict == "rejected":
        raise UserError(f"the post has no reaction from {start} to {end} to reject")
    if post.text is None:
        raise UserError("this post's text is not kept, so no reaction can be added to it")
    if end > len(post.text) or not post.text[start:end].strip():
        raise UserError(f"the post has no words from {start} to {end}; it has {len(post.text)} characters")
    if len(touched) > 1:
        raise UserError("those words cover several reactions; choose fewer, or decide on each")
    if not touched:
        return None
    (old,) = touched
    confirmed = old.reviewer and not old.reason  # a muted author's reactions do not show it in `review`
    if confirmed and concept_id not in (None, old.concept_id) and not decision.replace:
        raise UserError(
            f"those words overlap “{old.text}”, which is confirmed as {old.concept or 'a reaction'};"
            " choose other words, or recode that one"
        )
    return old


def says_nothing(decision: Decision, old: Mention, drugs: list[str]) -> bool:
    """Naming the same drugs again does not make a report of what was none."""
    only_drugs = decision.drugs is not None and decision.concept is None and decision.serious is None
    return (
        only_drugs and drugs == old.drugs and not old.counted and "verdict" not in decision.model_fields_set
    )


def suspects(
    names: Names, decision: Decision, post: StoredPost, read: Document, old: Mention | None
) -> list[str]:
    """`read` is the post as the models read it."""
    in_post = {read.assumed_drug, *(drug.name for drug in read.drugs)}
    if decision.drugs is not None:
        seen = in_post.union(old.drugs if old else ())
        typed = filter(None, decision.drugs)
        return sorted({name if name in seen else names.known_generic(name) for name in typed})
    if old:
        return old.drugs
    blamed = [drug for drug in post.suspects if drug in in_post] or post.suspects
    likely = likely_drugs(read)
    return blamed or (likely if len(likely) == 1 else [])  # among several, the reviewer must choose


def is_serious(
    names: Names, concept_id: str | None, post: StoredPost, read: Document, old: Mention | None
) -> bool:
    """For a decision that does not say."""
    if old and old.concept_id == concept_id and old.status == "reported":
        return old.serious
    if concept_id in names.serious:
        return True
    if old is None:
        return _has_unexplained_event(post, read)
    # What was serious for another reason than its concept, such as a stay in hospital, still is.
    found = [r.concept_id for r in read.reactions if r.serious and r.start < old.end and old.start < r.end]
    return old.serious and not names.serious.issuperset([old.concept_id, *found])


def _has_unexplained_event(post: StoredPost, read: Document) -> bool:
    """Such as "it put me in hospital", with no reaction yet to say why."""
    assessed = post.assessed.seriousness if post.assessed else None
    criteria = set(read.seriousness) - {"medically_important"} if assessed is None else assessed
    return bool(criteria) and not any(mention.serious and mention.counted for mention in post.reactions)
