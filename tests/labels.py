"""Label documents in each format, made from a product's name and the text of its sections."""

import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

CODES = {"boxed_warning": "34066-1", "warnings_and_cautions": "43685-7", "adverse_reactions": "34084-4"}
CODES |= {"indications_and_usage": "34067-9", "contraindications": "34070-3"}


def record(product, drug, day="20260105", **sections):
    """One of openFDA's records, whose text has no line breaks."""
    names = {"brand_name": [product], "generic_name": [drug.upper()]}
    flat = {name: [" ".join(text.split())] for name, text in sections.items()}
    return {"effective_time": day, "openfda": names, **flat}


def openfda(path, records):
    meta = {"results": {"skip": 0, "total": len(records)}}
    Path(path).write_text(json.dumps({"meta": meta, "results": records}, indent=2), encoding="utf-8")
    return path


def spl(product, drug, day="20260105", **sections):
    parts = "".join(
        f'<component><section><code code="{CODES[name]}"/><text>'
        + "".join(f"<paragraph>{escape(line)}</paragraph>" for line in text.splitlines())
        + "</text></section></component>"
        for name, text in sections.items()
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><document xmlns="urn:hl7-org:v3">'
        f'<effectiveTime value="{day}"/>'
        f"<component><structuredBody><component><section><subject><manufacturedProduct><manufacturedProduct>"
        f"<name>{product}</name><asEntityWithGeneric><genericMedicine><name>{drug}</name></genericMedicine>"
        "</asEntityWithGeneric></manufacturedProduct></manufacturedProduct></subject></section></component>"
        f"{parts}</structuredBody></component></document>"
    )


def smpc(product, drug, day="5 January 2026", **sections):
    text = {name: sections.get(name, "") for name in CODES}
    return f"""SUMMARY OF PRODUCT CHARACTERISTICS
1. NAME OF THE MEDICINAL PRODUCT
{product} 5 mg film-coated tablets
2. QUALITATIVE AND QUANTITATIVE COMPOSITION
Each tablet contains 5 mg of {drug}. Excipient with known effect: lactose.
4.1 Therapeutic indications
{text["indications_and_usage"]}
4.3 Contraindications
{text["contraindications"]}
4.4 Special warnings and precautions for use
{text["boxed_warning"]}
{text["warnings_and_cautions"]}
4.5 Interaction with other medicinal products and other forms of interaction
With warfarin, epistaxis has been reported.
4.8 Undesirable effects
{text["adverse_reactions"]}
4.9 Overdose
Coma has been reported.
10. DATE OF REVISION OF THE TEXT
{day}
Package leaflet: Information for the patient
4. Possible side effects
Common: hiccups.
"""


def packed(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def docx(text, also=""):
    """Word splits words across runs at will. `also` is XML for the end of section 4.8."""

    def paragraph(line):
        runs = "".join(f"<w:r><w:t>{escape(half)}</w:t></w:r>" for half in (line[:3], line[3:]))
        return f"{also if line.endswith('Overdose') else ''}<w:p>{runs}</w:p>"

    body = "".join(map(paragraph, text.splitlines()))
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return packed(
        {"word/document.xml": f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'}
    )


def pdf(text):
    """One page, with a line for each line."""
    lines = (line.replace("(", r"\(").replace(")", r"\)") for line in text.splitlines())
    stream = "BT /F1 8 Tf 10 TL 20 820 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 842]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    content, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{one}\nendobj\n"
    return f"{content}{table}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF".encode("cp1252")
