"""The templates, in which every value is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .blocks import COLOURS, Chart, Table, text

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["text"] = text
templates.tests.update(
    table=lambda block: isinstance(block, Table), chart=lambda block: isinstance(block, Chart)
)
templates.globals["colours"] = COLOURS
