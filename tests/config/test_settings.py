from pathlib import Path

import pytest

from sidestream.config import UserError, load_settings
from tests.config.settings_table import PAGE, table


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("sidestream.toml").write_text('batch_size = 1\nthreads = 2\ndb = "sqlite:///file.db"', "utf-8-sig")
    monkeypatch.setenv("SIDESTREAM_THREADS", "3")
    monkeypatch.setenv("SIDESTREAM_DB", "sqlite:///variable.db")
    settings = load_settings(db="sqlite:///flag.db", threads=None)
    assert (settings.batch_size, settings.threads, settings.db) == (1, 3, "sqlite:///flag.db")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("batch_sise = 1", "unknown setting 'batch_sise'"),
        ("batch_size = 0", "setting batch_size"),
        ("batch_size =", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_in_one_line(content, message):
    Path("sidestream.toml").write_text(content)
    with pytest.raises(UserError, match=message) as error:
        load_settings()
    assert "\n" not in str(error.value)


def test_the_manual_lists_every_setting():
    assert PAGE.read_text().endswith(table()), "run: python -m tests.config.settings_table"


def test_a_path_may_begin_at_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("sidestream.toml").write_text('key_file = "~/team.key"')
    assert load_settings().key_file == tmp_path / "team.key"
