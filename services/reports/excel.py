"""A report as a workbook: its words on the first sheet, and a sheet for each table and for the charts."""

import io
from datetime import date
from typing import Any

import xlsxwriter

from .blocks import COLOURS, Cell, Chart, Layout, Table, text

_PROSE_WIDTH = 120
_CHART_ROWS = 16


def write(layout: Layout) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        book = _Book(workbook)
        front = workbook.add_worksheet("Report")
        front.set_column(0, 0, _PROSE_WIDTH)
        lines = [(layout.title, True), (layout.subtitle, False)]
        for heading, blocks in layout.sections.items():
            lines += [("", False), (heading, True)]
            for block in blocks:
                if isinstance(block, str):
                    lines.append((block, False))
                elif isinstance(block, Table):
                    lines.append((f"See the sheet {block.name}.", False))
                    book.add_table(block)
            if charts := [block for block in blocks if isinstance(block, Chart)]:
                lines.append((f"See the sheet {heading}.", False))
                book.add_charts(heading, charts)
        for row, (line, strong) in enumerate(lines):
            book.put(front, row, 0, line, strong=strong)
    return file.getvalue()


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._styles = {
            (kind, strong): workbook.add_format(
                {"num_format": shape, "bold": strong, "text_wrap": True, "valign": "top"}
                | ({"bg_color": "#EEF2F6"} if strong else {})
            )
            for kind, shape in {str: "General", int: "#,##0", float: "0.00", date: "yyyy-mm-dd"}.items()
            for strong in (False, True)
        }

    def put(self, sheet: Any, row: int, column: int, cell: Cell, *, strong: bool) -> None:
        if isinstance(cell, int | float) or (isinstance(cell, date) and cell.year > 1900):
            sheet.write(row, column, cell, self._styles[type(cell), strong])
            return
        # `write` would make a formula or a link of it. Between <r> and </r>, any string passes as markup.
        written = text(cell)
        sheet.write_string(row, column, written + " " * written.endswith("</r>"), self._styles[str, strong])

    def add_table(self, table: Table) -> Any:
        sheet = self._workbook.add_worksheet(table.name)
        sheet.freeze_panes(1, 0)
        for column, (heading, share) in enumerate(table.columns.items()):
            sheet.set_column(column, column, 1.4 * share + 2)
            self.put(sheet, 0, column, heading, strong=True)
        for number, row in enumerate(table.rows):
            for column, cell in enumerate(row):
                self.put(sheet, number + 1, column, cell, strong=number in table.strong)
        return sheet

    def add_charts(self, name: str, charts: list[Chart]) -> None:
        """Beside one table of their numbers, as they have the same steps."""
        series = [item for chart in charts for item in chart.series.items()]
        steps = charts[0].steps
        rows: list[list[Cell]] = [
            [step, *(values[n] for _, values in series)] for n, step in enumerate(steps)
        ]
        sheet = self.add_table(
            Table(name, dict.fromkeys(["From", *(title for title, _ in series)], 10), rows)
        )
        column = 0
        for number, chart in enumerate(charts):
            lines = chart.kind == "lines"
            drawn = self._workbook.add_chart(
                {"type": "line"} if lines else {"type": "column", "subtype": "stacked"}
            )
            for colour, _ in zip(COLOURS, chart.series, strict=False):
                column += 1
                drawn.add_series(
                    {
                        "name": [name, 0, column],
                        "categories": [name, 1, 0, len(steps), 0],
                        "values": [name, 1, column, len(steps), column],
                        "line" if lines else "fill": {"color": f"#{colour}"},
                    }
                )
            drawn.set_title({"name": chart.title, "name_font": {"size": 11}})
            drawn.set_size({"width": 760, "height": 300})
            sheet.insert_chart(1 + number * _CHART_ROWS, len(series) + 2, drawn)
