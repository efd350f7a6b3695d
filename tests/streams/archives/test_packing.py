import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
import zstandard

from sidestream.config import UserError
from sidestream.streams.archives import ArchiveOptions, read_archives
from sidestream.streams.events import BadRecord

chance = random.Random(0)
TEXTS = [chance.randbytes(100).hex() for _ in range(1500)]
LINES = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(TEXTS)).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("./posts")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def long_window(data):
    parameters = zstandard.ZstdCompressionParameters.from_level(1, window_log=31)
    stream = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return stream.compress(data) + stream.flush()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": long_window,
    "zstd frames": lambda data: zstandard.compress(data[:999]) + zstandard.compress(data[999:]),
    "zip": lambda data: zipped({"README.txt": "hello", "posts": data}),
    "stored zip": lambda data: zipped({"posts": data}, zipfile.ZIP_STORED),
    "tar.gz": lambda data: gzip.compress(tarred(data)),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_packing_changes_nothing_and_a_cut_keeps_what_came_before(read, pack):
    packed = pack(LINES)
    assert [post.text for post in read(packed)] == TEXTS
    *posts, cut = read(packed[: len(packed) * 9 // 10])
    assert isinstance(cut, BadRecord) and "cut short" in cut.reason
    assert len(posts) > 1000 and [post.text for post in posts] == TEXTS[: len(posts)]


def test_a_folder_passes_over_what_holds_no_posts():
    files = {"b/2.txt": b"second", "a.csv": b"text\nfirst", "c.png": bytes(range(32)), "d.key": b"00ff"}
    for name, content in {**files, ".hidden.txt": b"no"}.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    said = []
    posts = read_archives([Path("in")], ArchiveOptions(warn=said.append))
    assert [post.text for post in posts] == ["first", "second"]
    assert len(said) == 2


def test_an_account_archive_gives_its_tweets_and_never_its_messages(read):
    tweets = 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "7", "full_text": "mine"}}]'
    private = 'window.YTD.direct_messages.part0 = [{"text": "secret"}]'
    (post,) = read(zipped({"data/tweets.js": tweets, "data/direct-messages.js": private, "a.txt": "x"}))
    assert (post.id, post.text) == ("7", "mine")
    with pytest.raises(UserError, match="only tweets"):
        read(private)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty; expected"),
        (b"\0\1\2\3\4\5\6\7" * 9, "not text"),
        (b"<!DOCTYPE html><p>hi", "markup"),
        (b"\xd0\xcf\x11\xe0 old", "save it as xlsx"),
        (b'{"id": 1}\n{"id": 2}', 'line 1: the field "text" is missing'),
        (b"id,when\n1,2\n3,4", "--text-column"),
        (gzip.compress(LINES)[:20], "cut short"),
        (zipped({}), "none of its 0 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_post_says_what_was_expected(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_packing_has_a_limit(read):
    data = b"hello"
    for _ in range(5):
        data = gzip.compress(data)
    with pytest.raises(UserError, match="more than 4 times"):
        read(data)
