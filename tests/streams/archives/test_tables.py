import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config import UserError
from sidestream.models import Post
from sidestream.streams.archives.dates import read_date
from sidestream.streams.identity import Keys

WHEN = datetime(2026, 3, 14, 22, 15, tzinfo=UTC)
LONG_ID = "1149825924029980675"


@given(
    st.lists(st.text("ab é’,;|\t\"'\n", max_size=12).map("can’t {} x".format), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    st.sampled_from([[], [["Reviews"], []], [["Export, March", "", ""]]]),
    st.sampled_from([["id", "text", "created_at"], ["Tweet ID", " BODY ", "Date"]]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_reads_the_same_however_it_was_saved(
    read, texts, separator, encoding, title, header, quoting
):
    rows = [[LONG_ID, text, "14/03/2026 22:15"] for text in texts]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(
        [*title, header, [""] * 3, *rows, header]
    )
    assert read(file.getvalue().encode(encoding)) == [
        Post(id=LONG_ID, text=t, created_at=WHEN) for t in texts
    ]


@pytest.mark.parametrize("plain_rows", [0, 9000])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(("cp1252", text) for text in ("I’m dizzy on Zoloft", "café", "“Zoloft” at 50µg…", "nausée sévère")),
        *(("mac_roman", text) for text in ("can’t sleep, and it’s “mild”", "nausée sévère")),
        ("cp850", "nausée, j'ai mal à la tête"),
        ("cp1251", "после Zoloft болит голова"),
        ("shift_jis", "Zoloftを飲んでから頭が痛い"),
    ],
)
def test_older_encodings_however_late_they_show(read, encoding, text, plain_rows):
    table = "id\ttext\n" + "1\tplain\n" * plain_rows + f"2\t{text}\n" * (3000 if plain_rows else 1)
    assert read(table.encode(encoding))[-1].text == text


def test_a_damaged_byte_garbles_no_other_character(read):
    posts = read("text\ncan’t 😴\n".encode() + b"a\xffb\n")
    assert [post.text for post in posts] == ["can’t 😴", "a\ufffdb"]


def test_a_named_encoding_gives_way_only_to_a_byte_order_mark(read):
    for encoding in ("cp1250", "utf-8-sig", "utf-16"):
        assert read("text\ngłowa".encode(encoding), encoding="cp1250")[0].text == "głowa"


@pytest.mark.parametrize(
    "second",
    [
        '\ufefftext,id\n"so, sick",3',
        '\ufeff"Review","ID"\n"so, sick",3',
        "id,rating,text\n3,5,so, sick",
        'text,stars,id\n"so, sick",5,3',
    ],
)
def test_joined_files_are_each_read_by_their_own_header(read, second):
    assert read(f"id,text\n1,dizzy\n{second}\n") == [
        Post(id="1", text="dizzy"),
        Post(id="3", text="so, sick"),
    ]


def test_a_row_that_only_sounds_like_a_header_is_a_post(read):
    posts = read("kind,author,text\ncomment,user,dizzy\npost,ada,review\n")
    assert [post.text for post in posts] == ["dizzy", "review"]


def test_the_condition_has_a_column(read):
    assert read("drugName\tcondition\treview\nValsartan\tMigraine\tdizzy")[0].condition == "Migraine"
    assert read("for,text\nAcne,dizzy", columns={"condition": "for"})[0].condition == "Acne"
    assert read([{"text": "dizzy", "condition": "Acne"}])[0].condition == "Acne"


def test_a_workbook_with_notes_a_title_and_real_dates(read):
    book = openpyxl.Workbook()
    for row in (["Comments"], ["exported in March"]):
        book.active.append(row)
    sheet = book.create_sheet()
    for row in (
        ["Reviews"],
        [],
        ["ID", "Title", "Review", "Date"],
        [LONG_ID, "Ugh", "dizzy", WHEN.replace(tzinfo=None)],
    ):
        sheet.append(row)
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == [Post(id=LONG_ID, text="Ugh\n\ndizzy", created_at=WHEN)]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-14T23:15:00+01:00",
        "2026-03-14 22:15:00 UTC",
        "1773526500",
        "1773526500.0",
        "1773526500000",
        "20260314221500",
        "202603142215",
        202603142215,
        "20260314221500000",
        "20260314_2215",
        "Sat Mar 14 22:15:00 +0000 2026",
        "Sat, 14 Mar 2026 17:15:00 -0500",
        "March 14th, 2026 at 10:15 PM",
        "14-Mar-26 22:15",
        "2026/03/14 15:15 PDT",
        "46095,927083333",
        "14 March 2026 22.15",
    ],
)
def test_dates(written):
    assert read_date(written) == WHEN


@pytest.mark.parametrize(
    "written", ["12", "31/31/2026", "March", "140320262215", "2026-13-01", "1e99", float("inf"), True]
)
def test_what_is_no_date(written):
    with pytest.raises(ValueError, match="not a"):
        read_date(written)


def test_ten_digits_are_an_hour_only_where_they_are_no_past_second():
    assert read_date("2026031422") == WHEN.replace(minute=0)
    assert read_date("1773526500") == WHEN


def test_day_and_month_are_settled_by_the_file_or_by_a_flag(read):
    table = "date,text\n03/04/2026,a\n"
    with pytest.raises(UserError, match=r"line 2: the date '03/04/2026' .* --day-first or --month-first"):
        read(table)
    assert read(table, date_order="month-first")[0].created_at.month == 3
    assert [post.created_at.month for post in read(table + "25/04/2026,b\n01/02/2026,c")] == [4, 4, 2]
    assert read(table + "04/25/2026,b")[0].created_at.month == 3
    assert read(table.replace("/", "."))[0].created_at.month == 4


def test_a_stray_quote_swallows_no_other_row(read):
    events = read('id,text,author\n1,"never closed,a\n2,fine,b\n3,"so, so",c\n4,"x" she said,d\n5,"cut')
    assert [post.text for post in events[:4]] == ['"never closed', "fine", "so, so", '"x" she said']
    assert (events[4].line, "cut short" in events[4].reason) == (6, True)


def test_quotes_in_a_raw_tab_separated_file_are_text(read):
    assert [post.text for post in read('id\ttext\n1\t"a\n2\tb"\n3\t"c" d\n')] == ['"a', 'b"', '"c" d']


def test_columns_can_be_named_or_numbered(read):
    (post,) = read("Ref;Said;Text\n7;dizzy;no", columns={"text": "said", "id": "REF"})
    assert (post.id, post.text) == ("7", "dizzy")
    assert [post.text for post in read("1,dizzy\n2,sick", columns={"text": "2"})] == ["dizzy", "sick"]
    with pytest.raises(UserError, match="no column 'when' for --date-column"):
        read("id,text\n1,a", columns={"date": "when"})


def test_files_that_both_count_from_one_do_not_collide(read):
    first, second = (read(f"id,source,text\n1,reddit,{text}")[0] for text in "ab")
    assert Keys(b"k").post(first) != Keys(b"k").post(second)


def test_a_posts_own_drug_beats_its_subreddits_which_beats_the_flag(read):
    table = "body,subreddit,drug\na,ozempic,Advil\nb,r/Ozempic,\nc,other,"
    posts = read(table, drug="Zoloft", subreddit_drugs={"OZEMPIC": "semaglutide"})
    assert [(p.drug, p.drug_confirmed) for p in posts] == [
        ("Advil", False),
        ("semaglutide", True),
        ("Zoloft", True),
    ]
    assert read(table, trust_drug_field=True)[0].drug_confirmed


def test_a_short_last_row_is_a_cut_unless_its_line_ends(read):
    table = "id,text,date\n1,whole,2026-03-01\n2,dizzy and"
    assert "cut short" in read(table)[1].reason
    assert read(table + "\n")[1].text == "dizzy and"


@pytest.mark.parametrize(
    ("day", "time"),
    [
        ("1773526500", "23:15"),
        ("20260314", "22:15"),
        ("46095", "22:15"),
        ("2026-03-14T00:00:00Z", "22:15"),
        ("3/14/2026 0:00", "10:15 PM"),
        ("14.03.2026", "22:15"),
    ],
)
def test_a_column_of_times_completes_any_date(read, day, time):
    assert read(f"date,time,text\n{day},{time},a")[0].created_at == WHEN


def test_a_rounded_date_gets_a_warning(read):
    warnings = []
    read("date,text\n1773526500000,a\n1.77E+12,b", warn=warnings.append)
    assert len(warnings) == 1 and "line 3: a spreadsheet has rounded the date 1.77E+12" in warnings[0]


@pytest.mark.parametrize("text", ["took 1,000 mg, then more", "so,,, sick,y", 'a "b",c,  d'])
def test_an_unquoted_last_column_keeps_its_spacing(read, text):
    assert read(f"id,text\n1,{text}\n")[0].text == text


def test_one_column_with_no_header_is_unquoted(read):
    texts = ["dizzy, and sick", 'two\n"lines"', "plain; simple"]
    csv.writer(file := io.StringIO()).writerows([text] for text in texts)
    assert [post.text for post in read(file.getvalue(), "posts.csv")] == texts


@pytest.mark.parametrize("header", ["", "Ref,Kind,Said\n"])
@pytest.mark.parametrize("refs", [("7", "8"), ("03/04/2026", "25/04/2026")])
def test_a_numbered_column_gives_every_row_but_the_header(read, header, refs):
    table = header + "{},post,dizzy\n{},comment,sick\n".format(*refs)
    assert [post.text for post in read(table, columns={"text": "3"})] == ["dizzy", "sick"]


def test_a_note_beside_a_workbooks_table_costs_no_post(read):
    book = openpyxl.Workbook()
    for row in (["id", "text"], [1, "dizzy", None, "check this one"]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == [Post(id="1", text="dizzy")]


def test_no_sheet_with_text_is_left_out_in_silence(read):
    book, warnings = openpyxl.Workbook(), []
    for name, rows in {
        "March": [["id", "Review"], [1, "dizzy"]],
        "April": [["Ref", "Review"], [1, "sick"]],
        "Key": [["Column", "Description"], ["Ref", "a number"]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    assert [post.text for post in read(file.getvalue(), warn=warnings.append)] == ["dizzy", "sick"]
    assert len(warnings) == 1 and "'Key'" in warnings[0]


@pytest.mark.parametrize("label", ["Title", "Description:"])
def test_a_label_and_its_value_above_the_header_are_a_title(read, label):
    assert [post.text for post in read(f"{label},March survey,\nrating,review,age\n3,dizzy,40\n")] == [
        "dizzy"
    ]


def test_the_columns_on_offer_are_the_headers(read):
    with pytest.raises(UserError, match="it has 'rating', 'said';"):
        read("Survey,,\n,rating,said\n0,3,dizzy\n1,4,sick\n", "survey.csv")
