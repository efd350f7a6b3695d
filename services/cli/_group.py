"""How a group of commands presents itself: whole descriptions, in a useful order, and one-line errors."""

from typing import Any

import typer
from typer.core import TyperGroup

from ...config import UserError

_SECTIONS = {
    "Start here": "demo annotate replay run serve alerts",
    "Cases": "inbox cases screening",
    "Results": "report disproportionate summary export normalise difficulty",
    "Your drugs, terms and people": "watchlist vocab users notify forget",
    "Operations": "status dead-letters collect retire worker reprocess backup restore db",
    "Models": "evaluate train",
}


class Group(TyperGroup):
    """The top group arranges its commands in sections. Any other lists them as they were added."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        sections = {
            title: [name for name in names.split() if name in self.commands]
            for title, names in ({} if ctx.parent else _SECTIONS).items()
        }
        placed = {name for names in sections.values() for name in names}
        sections["Commands"] = [name for name in self.commands if name not in placed]
        for title, names in sections.items():
            if names:
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(width), self._first_sentence(name)) for name in names])

    def _first_sentence(self, name: str) -> str:
        return self.commands[name].get_short_help_str(limit=1000)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Return the exit code, if there is one. Raises UserError for a mistake on the command line."""
        kwargs["standalone_mode"] = False
        try:
            return super().main(*args, **kwargs)
        except typer.Abort:
            return 1
        except Exception as error:
            # Typer exports no class for usage errors, and has moved it between versions.
            if not hasattr(error, "format_message"):
                raise
            message, context = error.format_message(), getattr(error, "ctx", None)
            if message.startswith("Usage:"):  # a group was given no command
                print(message)
                return 0
            command = context.command_path if context else "sidestream"
            raise UserError(f"{' '.join(message.split())} (see `{command} --help`)") from None
