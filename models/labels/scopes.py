"""What a label names without listing it: denials, animal findings, and who must not or may take it."""

import re
from collections.abc import Iterator

from .words import FREQUENCY, NUMBER, Tokens

TERM = "§"
"""Stands for each word of a term, in the text that the rules read."""

_TERMS = rf"(?:(?:{TERM}|,|and|or|nor|of|a|an|the|severe|serious|acute|chronic|known|active|\(|\)) ){{1,40}}"
_ANIMALS = "animal|rat|mice|mouse|rodent|rabbit|dog|monkey|primate|hamster|nonclinical|preclinical"
_PEOPLE = r"(?:patient|subject|women|men|children|adult|infant|individual|people|person|those)"
_SEEN = r"(?:observed|reported|seen|detected|identified|noted|found|associated|occur|occurred)"

# Each is matched against a clause's stems ("does" is "des"), and its group is what it rules out.
_RULES = {
    "denied": [
        rf"\bno (?!(?:longer|more|later|prior|previous|known(?! risk)|history)\b)"
        rf"(?:[a-z]+ ){{0,3}}?(?:of (?:[a-z]+ ){{0,2}}?)?({_TERMS})",
        rf"\b(?:not|never) (?:[a-z]+ ){{0,3}}?(?:associated with|linked to|cause|induce|produce|"
        rf"lead to|result in|increased the (?:risk|incidence)|experience|develop) ({_TERMS})",
        rf"^({_TERMS})(?:was|were|has|have|had|is|are|did|des|do) (?:not|never) (?:been )?{_SEEN}",
        rf"\b(?:neither|absence of|none of the {_PEOPLE} (?:had|developed|experienced|reported)) ({_TERMS})",
    ],
    "animal": [rf"^(?!.*\b(?:{_PEOPLE}|postmarketing|clinical trial)\b)(?=.*\b(?:{_ANIMALS})\b)(.*)"],
    "condition": [
        r"\b(?:contraindicated|indicated) (?:in|for) (.*)",
        rf"\b(?:history of|preexisting|(?:for|in) the treatment of|used to treat) ({_TERMS})",
        r"\b(?:do not use|before use) if you have (.*?)(?:when using|stop use|$)",
    ],
}
_PATTERNS = [(name, re.compile(rule)) for name, rules in _RULES.items() for rule in rules]
_CUES = {  # no rule matches a clause that lacks all of these
    *("no", "not", "never", "neither", "none", "contraindicated", "indicated", "history", "preexisting"),
    *("absence", "treatment", "treat", "use", *_ANIMALS.split("|")),
}
_TURNS = {";", "but", "however", "although", "whereas", "because", FREQUENCY}
_ENDS_ITEM = {TERM, NUMBER, ")", "reported", "observed", "seen", *_ANIMALS.split("|")}
_LONGEST_CLAUSE = 120


def ruled_out(tokens: Tokens, masked: list[str]) -> dict[int, str]:
    """The tokens that a rule covers, each with the rule's name."""
    found = {}
    for clause in _clauses(tokens, masked):
        words = masked[clause.start : clause.stop]
        if TERM in words and not _CUES.isdisjoint(words):
            text = " ".join(words) + " "
            for name, pattern in _PATTERNS:
                for match in pattern.finditer(text):
                    first, last = (clause.start + text.count(" ", 0, at) for at in match.span(1))
                    found.update(dict.fromkeys(range(first, last), name))
    return found


def _clauses(tokens: Tokens, masked: list[str]) -> Iterator[range]:
    """Those that a rule may match. Items and headings have no full stop, so a capital may end one."""
    for sentence in tokens.sentences:
        if _CUES.isdisjoint(masked[sentence.start : sentence.stop]):
            continue
        start = sentence.start
        for at in sentence:
            item = tokens.capitals[at] and masked[at - 1] in _ENDS_ITEM
            if item or masked[at] in _TURNS or at - start >= _LONGEST_CLAUSE:
                yield range(start, at)
                start = at + (masked[at] in _TURNS)
        yield range(start, sentence.stop)
