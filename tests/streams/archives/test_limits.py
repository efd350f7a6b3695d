"""Small files that unfold into more than memory or patience allows."""

import gzip
import io
import zipfile

import openpyxl
import pytest

from sidestream.config import UserError


def workbook(part, marker, insert):
    book = openpyxl.Workbook()
    for row in (["text"], ["dizzy"]):
        book.active.append(row)
    book.save(plain := io.BytesIO())
    with (
        zipfile.ZipFile(plain) as old,
        zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(marker, insert + marker) if part in name else old.read(name)
            )
    return changed.getvalue()


@pytest.mark.parametrize(
    ("part", "marker", "start", "piece", "end"),
    [
        ("sheet1", b"</sheetData>", b'<row><c t="inlineStr"><is><t>', b"a" * 9, b"</t></is></c></row>"),
        ("styles", b"</styleSheet>", b"", b" " * 9, b""),
    ],
)
def test_a_workbook_with_a_huge_part(read, part, marker, start, piece, end):
    with pytest.raises(UserError, match="over the limit of 8 MiB"):
        read(workbook(part, marker, start + piece * 2**20 + end))


@pytest.mark.parametrize(
    ("start", "piece", "end", "message"),
    [
        ("id,text\n", ",", "\n2,next\n", "over 16,384 cells"),
        ('{"text": "a", "more": [', "{},", '{}]}\n{"text": "next"}\n', "over 2,000,000 values"),
    ],
)
def test_a_very_wide_record_costs_only_itself(read, start, piece, end, message):
    bad, post = read(gzip.compress((start + piece * 2_000_001 + end).encode(), 1))
    assert message in bad.reason and post.text == "next"


@pytest.mark.parametrize(
    ("start", "message"),
    [('[{"text": "a", "more": [', "over 1,000 values"), ("[{},", "1,000 bad records in a row")],
)
def test_an_array_too_wide_to_pass_over_is_refused(read, monkeypatch, start, message):
    monkeypatch.setattr("sidestream.streams.archives.json_values.MAX_RECORD_VALUES", 1000)
    monkeypatch.setattr("sidestream.streams.archives.reader.MAX_BAD_RECORDS_IN_A_ROW", 1000)
    with pytest.raises(UserError, match=message):
        read(start + "[0]," * 50_000)


@pytest.mark.parametrize(
    ("start", "line"), [("", "\n"), ('{"text": "a"}\n', " \r\n"), ("id,text\n1,a\n", ",\n")]
)
def test_empty_lines_have_a_limit(read, start, line):
    with pytest.raises(UserError, match="over 1,100,000 empty lines"):
        read(start + line * 1_300_000)
    assert read(f"{start}{line * 100_000}{start or 'a'}")[-1].text == "a"
