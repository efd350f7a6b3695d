from pathlib import Path


def test_phrases_come_from_arguments_and_a_file_in_order(cli):
    Path("phrases.txt").write_bytes("threw up\r\n\r\nmy new bicycle\r\n".encode("utf-16"))
    records = cli("normalise", "can't sleep", "--file", "phrases.txt", "--json").records
    assert [(record["text"], record["concept"]) for record in records] == [
        ("can't sleep", "Insomnia"),
        ("threw up", "Vomiting"),
        ("my new bicycle", None),
    ]
    assert all(set(record["candidates"][0]) == {"concept_id", "concept", "confidence"} for record in records)


def test_the_table_shows_markup_as_text(cli):
    assert "[bold]" in cli("normalise", stdin=b"[bold] rash\n").out


def test_nothing_to_code_and_too_much_are_errors(cli):
    assert cli("normalise").code == 2
    assert "50,000" in cli("normalise", "a" * 50_001).err
    assert "cannot read" in cli("normalise", "--file", "missing.txt").err
