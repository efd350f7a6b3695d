"""A report as one page to print. It loads nothing and runs nothing."""

from .blocks import Layout
from .markup import templates


def write(layout: Layout) -> bytes:
    return templates.get_template("report.html").render(layout=layout).encode()
