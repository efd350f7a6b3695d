"""Writes the table in docs/configuration.md from the settings' own descriptions."""

import json
from pathlib import Path

from sidestream.config.settings import DEFAULTS, Settings

PAGE = Path(__file__).resolve().parents[2] / "docs" / "configuration.md"
HEADER = "| setting | default | meaning |\n|---|---|---|\n"


def shown(default):
    if isinstance(default, Path) and default.parent == DEFAULTS:
        return f"the bundled `config/{default.name}`"
    if default is None:
        return ""
    return f"`{default if isinstance(default, str | Path) else json.dumps(default)}`"


def table():
    fields = Settings.model_fields.items()
    return HEADER + "".join(f"| `{name}` | {shown(f.default)} | {f.description} |\n" for name, f in fields)


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(HEADER)[0] + table())
