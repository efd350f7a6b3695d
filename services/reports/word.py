"""A report as a Word document, with tables and charts that Word can edit and restyle."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.shared import Mm, Pt

from .blocks import Chart, Layout, Table, text
from .markup import templates

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Mm(210), Mm(297), Mm(18)
_WIDTH = Mm(174)


def write(layout: Layout) -> bytes:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = text(layout.title)[:255], "sidestream", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE_WIDTH, _PAGE_HEIGHT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer_distance = Mm(8)
    body = document.styles["Normal"]
    body.font.name, body.font.size, body.paragraph_format.space_after = "Calibri", Pt(10), Pt(6)
    document.styles["Title"].font.size = Pt(20)
    page.footer.paragraphs[0]._p.append(parse_xml(_markup("page_number")))

    document.add_heading(text(layout.title), 0)
    document.add_paragraph(text(layout.subtitle))
    for number, (heading, blocks) in enumerate(layout.sections.items(), 1):
        document.add_heading(f"{number}. {heading}", 1)
        for block in blocks:
            if isinstance(block, Table):
                # Cell by cell, python-docx takes seconds over a thousand terms.
                document.add_paragraph()._p.addprevious(parse_xml(_markup("table", block, _WIDTH.twips)))
            elif isinstance(block, Chart):
                _add_chart(document, block)
            else:
                document.add_paragraph(text(block))
    document.save(file := io.BytesIO())
    return file.getvalue()


def _add_chart(document: Document, chart: Chart) -> None:
    package = document.part.package
    name = package.next_partname("/word/charts/chart%d.xml")
    part = Part(name, CONTENT_TYPE.DML_CHART, _markup("chart", chart).encode(), package)
    link = document.part.relate_to(part, RELATIONSHIP_TYPE.CHART)
    drawing = _markup("drawing", chart, link, document.part.next_id, _WIDTH, Mm(62))
    document.add_paragraph()._p.append(parse_xml(drawing))


def _markup(macro: str, *arguments: object) -> str:
    return str(getattr(templates.get_template("word.xml").module, macro)(*arguments)).strip()
