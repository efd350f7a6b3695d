"""The editable list of what a patient summary merges, and of its warning signs."""

from pathlib import Path
from typing import Annotated

import msgspec

from .errors import UserError
from .files import read_toml

Text = Annotated[str, msgspec.Meta(min_length=1)]
Names = Annotated[list[Text], msgspec.Meta(min_length=1)]


class Advice(msgspec.Struct, forbid_unknown_fields=True):
    name: Text
    signs: Text


class Danger(msgspec.Struct, forbid_unknown_fields=True):
    """A problem that needs help, and how to notice it."""

    concepts: Names
    en: Advice
    fr: Advice
    after: list[Text] = []
    """Milder effects that may be its start."""
    emergency: bool = False
    always: bool = False


class PatientSheet(msgspec.Struct, forbid_unknown_fields=True):
    alike: list[Names] = []
    outcomes: list[Text] = []
    opposites: dict[Text, Names] = {}
    """For an intended effect, the problems that come back without it."""
    dangers: list[Danger] = msgspec.field(default=[], name="warning")

    def concepts(self) -> set[str]:
        lists = [*self.alike, self.outcomes, list(self.opposites), *self.opposites.values()]
        lists += [danger.concepts + danger.after for danger in self.dangers]
        return {name for names in lists for name in names}


def load_patient_sheet(path: Path) -> PatientSheet:
    try:
        return msgspec.convert(read_toml(path), PatientSheet)
    except msgspec.ValidationError as error:
        raise UserError(f"{path}: {error}") from None
