"""The text of a PDF."""

import re
from datetime import date

import pypdfium2

from .....config import UserError
from .text import compact_date

_MOST_PAGES = 2000
_MOST_CHARACTERS = 10_000_000
_LEAST_PER_PAGE = 20  # a scan may still have a stamp or a page number as text
_PAGE_NUMBER = re.compile(
    r"(?i)\A\s*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)? *\n|\n(?:page )?\d{1,4}(?: ?(?:of|/) ?\d+)?\s*\Z"
)


def pdf_text(raw: bytes) -> tuple[str, date | None]:
    """Its words in the order in which they were written, so a table comes cell by cell; and its own date."""
    try:
        with pypdfium2.PdfDocument(raw) as document:
            if len(document) > _MOST_PAGES:
                raise UserError(f"it is over the limit of {_MOST_PAGES:,} pages")
            pages, size = [], 0
            for page in document:
                # PDFium marks a hyphen at the end of a line, and drops the break.
                text = page.get_textpage().get_text_range().replace("\r", "").replace("\ufffe", "-\n")
                pages.append(_PAGE_NUMBER.sub("", text))
                page.close()
                if (size := size + len(text)) > _MOST_CHARACTERS:
                    raise UserError(f"it is over the limit of {_MOST_CHARACTERS:,} characters")
            made = compact_date(document.get_metadata_value("CreationDate"))
    except pypdfium2.PdfiumError as error:
        why = "is locked with a password" if "password" in str(error).lower() else "is damaged or cut short"
        raise UserError(f"the PDF {why}; save or download it again") from None
    if sum(len(page.strip()) for page in pages) < _LEAST_PER_PAGE * len(pages):
        raise UserError(
            "the PDF has no text, so it is probably scanned; use the original PDF or Word file, or run OCR"
        )
    return "\n".join(pages), made
