"""Chooses the warnings under "Get help if": those of the label, and those that the posts call for."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..vocabulary.labels.catalogue import Listed
from .records import Effect, HelpSign
from .terms import Terms, heading

_ROOM = 2550  # characters, which fill the second page of A4 or Letter beside the notes
_LINE = 50  # what a warning's mark and spacing take of that
_FEWEST = 6  # printed with their signs, however many others must be named
_MOST_TERMS = 2  # the medical names beside a warning's own

# Why a warning is given, gravest first
_ALWAYS, _BOXED, _WARNED, _POSTED, _LISTED, _FOLLOWS = range(6)


def list_help(effects: list[Effect], listed: Iterable[Listed], terms: Terms) -> list[HelpSign]:
    """Gravest reason first. Only `effects` speak for the posts, so a small count never shows here."""
    ranked = sorted(_Grounds(effects, listed, terms).warnings(), key=lambda pair: pair[0])
    signs = []
    used = sum(len(sign.name) for _, sign in ranked)  # a folded one is still named
    for place, (_, sign) in enumerate(ranked):
        used += len(sign.signs) + _LINE if sign.signs else 0
        signs.append(replace(sign, folded=not sign.signs or (place >= _FEWEST and used > _ROOM)))
    return signs


def help_notes(signs: list[HelpSign], terms: Terms) -> list[str]:
    """Names the folded warnings, so that none of the label's is missing from the printed sheet."""
    words = terms.words
    labelled = [sign.name for sign in signs if sign.folded and sign.from_label]
    posted = [sign.name for sign in signs if sign.folded and sign.from_posts and not sign.from_label]
    mixed = {sign.from_label for sign in signs if not sign.folded} == {True, False}
    return [
        *([words.UNMARKED] if mixed else []),
        *([words.also_on_label(labelled)] if labelled else []),
        *([words.also_posted(posted)] if posted else []),
        *([words.ASK] if labelled or posted else []),
        words.NOT_COMPLETE,
    ]


def _label_warnings(listed: Iterable[Listed], terms: Terms) -> dict[str, int]:
    """A list of effects has no sections, so there only a serious concept is a warning."""
    dangerous = terms.serious | set(terms.ids(name for danger in terms.dangers for name in danger.concepts))
    reasons: dict[str, int] = {}
    for entry in listed:
        concept = entry.concept_id
        if "boxed_warning" in entry.sections and concept in terms.names:
            reason = _BOXED
        elif "warnings" in entry.sections and concept in dangerous:
            reason = _WARNED
        elif concept in terms.serious:
            reason = _LISTED
        else:
            continue
        reasons[concept] = min(reason, reasons.get(concept, reason))
    return reasons


class _Grounds:
    """What the label and the posts say of each concept."""

    def __init__(self, effects: list[Effect], listed: Iterable[Listed], terms: Terms) -> None:
        self._terms = terms
        self._warned = _label_warnings(listed, terms)
        self._posted = {effect.concept_id: effect for effect in effects}
        self._names = terms.names | {effect.concept_id: effect.concept for effect in effects}

    def warnings(self) -> Iterator[tuple[int, HelpSign]]:
        """Each that has a reason, with its gravest one."""
        terms = self._terms
        reported = {concept for posted in self._posted for concept in terms.alike(posted)}
        covered = set(terms.outcomes)
        for danger in terms.dangers:
            ids, advice = terms.ids(danger.concepts), terms.advice(danger)
            covered.update(ids)
            reasons = self._reasons(ids)
            if danger.always:
                reasons.append(_ALWAYS)
            if not reported.isdisjoint(terms.ids(danger.after)):
                reasons.append(_FOLLOWS)
            if reasons:
                yield min(reasons), self._sign(advice.name, advice.signs, ids, emergency=danger.emergency)

        grave = {*self._warned, *(concept for concept, effect in self._posted.items() if effect.serious)}
        for concept in sorted(grave - covered, key=self._names.__getitem__):
            gloss = terms.glossary.get(name := self._names[concept])
            yield min(self._reasons([concept])), self._sign(gloss.plain if gloss else name, None, [concept])

    def _reasons(self, ids: list[str]) -> list[int]:
        warned = [self._warned[concept] for concept in ids if concept in self._warned]
        return warned + [_POSTED for concept in ids if concept in self._posted]

    def _sign(self, name: str, signs: str | None, ids: list[str], *, emergency: bool = False) -> HelpSign:
        terms = self._terms
        named = [concept for concept in ids if self._reasons([concept])]
        posted = [self._posted[concept] for concept in ids if concept in self._posted]
        from_label = not self._warned.keys().isdisjoint(ids) or any(effect.on_label for effect in posted)
        # One name for those that a patient cannot tell apart
        distinct = {terms.alike(concept)[0]: concept for concept in reversed(named)}.values()
        medical = [terms.medical_name(self._names[concept]) for concept in named if concept in distinct]
        return HelpSign(
            name=heading(name, medical[:_MOST_TERMS]),
            signs=signs,
            emergency=emergency,
            concepts=[self._names[concept] for concept in named],
            from_label=from_label,
            from_posts=bool(posted),
            mark=terms.words.FROM_LABEL if from_label else None,
        )
