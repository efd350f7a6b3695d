"""X's filter rules: the watchlist packed within the limits, kept in step without touching others' rules."""

from collections.abc import Iterable, Sequence
from typing import Any

import tweepy

from ...config import Settings, UserError
from ..archives.platforms.fields import dig, string
from .terms import watched_terms


def pack(terms: Iterable[str], suffix: str, characters: int) -> list[str]:
    """Join terms into as few rules as keep their order.

    >>> pack(["sertraline", "zoloft", "lustral"], "-is:retweet", 36)
    ['(sertraline OR zoloft) -is:retweet', '(lustral) -is:retweet']
    """

    def rule(group: Sequence[str]) -> str:
        # Without the brackets, the suffix would bind to the last term alone.
        return f"({' OR '.join(group)}) {suffix}".rstrip()

    groups: list[list[str]] = []
    for term in terms:
        if groups and len(rule([*groups[-1], term])) <= characters:
            groups[-1].append(term)
        elif len(rule([term])) <= characters:
            groups.append([term])
        else:
            raise UserError(
                f"{term} does not fit in a rule of {characters} characters; see x_rule_characters"
            )
    return [rule(group) for group in groups]


def wanted_rules(settings: Settings) -> list[str]:
    """Raises UserError if the watchlist is empty, unusable or too long."""
    terms = watched_terms(settings.watchlist, "X, which charges for each post,")
    rules = pack(terms, settings.x_rule_suffix, settings.x_rule_characters)
    _check_room(len(rules), settings.x_max_rules)
    return rules


def _check_room(needed: int, room: int) -> None:
    if needed > room:
        raise UserError(
            f"the watchlist needs {needed} rules on X, but there is room for {max(0, room)}; "
            "shorten it, or raise x_max_rules if your plan allows"
        )


def sync_rules(client: tweepy.StreamingClient, wanted: Sequence[str], tag: str, limit: int) -> None:
    """Make the rules that carry `tag` be `wanted`. `client` must return dictionaries."""
    standing = dig(client.get_rules(), "data") or []
    ours = {rule["value"]: rule["id"] for rule in standing if rule.get("tag") == tag}
    present = {rule["value"] for rule in standing}  # X refuses a rule that is there under any tag
    new = [tweepy.StreamRule(value, tag) for value in wanted if value not in present]
    stale = [rule_id for value, rule_id in ours.items() if value not in wanted]
    _check_room(len(new) + len(ours) - len(stale), limit - len(standing) + len(ours))
    # Adding first leaves no moment in which a drug is unwatched, but needs room for both sets.
    if stale and len(standing) + len(new) > limit:
        client.delete_rules(stale)
        stale = []
    if new:
        _check_accepted(client.add_rules(new))
    if stale:
        client.delete_rules(stale)


def _check_accepted(answer: Any) -> None:
    # A refused rule comes back with a status of 200.
    for error in dig(answer, "errors") or []:
        if (title := string(error, "title")) != "DuplicateRule":
            detail = string(error, "details", 0) or string(error, "detail") or title
            raise UserError(f"X refused a rule: {detail}; check x_rule_suffix and the rule limits")
