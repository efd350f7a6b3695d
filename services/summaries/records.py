"""What a summary holds. Every sentence in it is ready to show, in the language that was asked for."""

from datetime import date
from types import ModuleType
from typing import Self

from msgspec import Struct

from ..vocabulary.labels.status import LabelStatus
from . import wording


class Effect(Struct, frozen=True, kw_only=True):
    """One problem that people posted about, under whichever of its terms."""

    concept_id: str
    concept: str
    plain: str | None
    """None, like `meaning`, when the glossary has no entry."""
    meaning: str | None
    people: int
    on_label: bool | None
    """None when the label is not known."""
    serious: bool
    heading: str
    sentences: list[str]
    concepts: list[str] = []
    """Every term that counts as this effect, whether or not it was reported."""
    confirmed: int = 0
    """The `people` whose report a reviewer has confirmed."""
    label: LabelStatus = "unknown"
    withdrawal: int | None = None
    """The `people` whose post tells of withdrawal. None when they are too few to show."""
    treated: bool = False
    """The medicine works against it, so it may only have come back. It is not serious or on the label."""
    folded: bool = False
    """It is left off the printed sheet."""


class HelpSign(Struct, frozen=True, kw_only=True):
    """A problem to get help for. With no source, it holds for any medicine or follows a listed effect."""

    name: str
    signs: str | None
    """None for a serious concept that the sheet's file has no signs for."""
    emergency: bool
    concepts: list[str]
    """Those that the label or the posts name."""
    from_label: bool
    from_posts: bool
    mark: str | None
    """Says that it is the label's, if it is."""
    folded: bool = False
    """The printed sheet gives only its name, in `help_notes`."""


class Headings(Struct, frozen=True, kw_only=True):
    cautions: str
    effects: str
    get_help: str
    emergency: str
    doctor: str
    folded_effects: str
    folded_help: str
    notes: str

    @classmethod
    def of(cls, words: ModuleType) -> Self:
        return cls(
            cautions=words.BEFORE,
            effects=words.MOST_REPORTED,
            get_help=words.GET_HELP,
            emergency=words.CALL[True],
            doctor=words.CALL[False],
            folded_effects=words.OTHERS,
            folded_help=words.OTHER_WARNINGS,
            notes=words.ABOUT,
        )


_ENGLISH = Headings.of(wording)


class Summary(Struct, frozen=True, kw_only=True):
    """Show `title`, `introduction`, `cautions`, `effects`, `get_help`, `help_notes` and `notes`, in order."""

    drug: str
    since: date | None
    until: date | None
    people: int | None
    """Those who posted about the medicine at all. None when they are too few to show."""
    title: str
    introduction: list[str]
    cautions: list[str]
    effects: list[Effect]
    notes: list[str]
    lang: str = "en"
    brand: str | None = None
    """The one that was asked for. The counts are those of `drug`, under any brand."""
    brands: list[str] = []
    """Those that enough people named, most people first."""
    confirmed_only: bool = False
    reports: int = 0
    """The sum of the effects' `people`."""
    confirmed: int = 0
    """The sum of the effects' `confirmed`."""
    get_help: list[HelpSign] = []
    help_notes: list[str] = []
    headings: Headings = _ENGLISH

    def help_by_urgency(self, *, folded: bool = False) -> list[tuple[str, list[HelpSign]]]:
        """Whom to call, with the signs to call for."""
        shown = [one for one in self.get_help if one.signs and one.folded == folded]
        calls = ((self.headings.emergency, True), (self.headings.doctor, False))
        groups = [(call, [one for one in shown if one.emergency == urgent]) for call, urgent in calls]
        return [(call, signs) for call, signs in groups if signs]

    def sections(self) -> list[tuple[str, list[str]]]:
        """The whole summary, as headings with their sentences. A folded effect has a name and a count."""
        rest = [f"{effect.heading}: {effect.people}." for effect in self.effects if effect.folded]
        return [
            (self.title, self.introduction),
            (self.headings.cautions, self.cautions),
            *((effect.heading, effect.sentences) for effect in self.effects if not effect.folded),
            (self.headings.get_help, self.help_lines()),
            *([(self.headings.folded_effects, rest)] if rest else []),
            (self.headings.notes, self.notes),
        ]

    def help_lines(self) -> list[str]:
        lines = []
        for call, signs in self.help_by_urgency():
            lines.append(call)
            lines += [f"- {one.name}. {one.signs}" + (f" [{one.mark}]" if one.mark else "") for one in signs]
        return [*lines, " ".join(self.help_notes)]
