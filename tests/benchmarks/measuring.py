"""What the benchmarks share: the hardware's name, the real posts, and timing a whole process."""

import gzip
import json
import os
import platform
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("SIDESTREAM_DATA", ROOT.parent / "shared" / "data"))
TWEETS = DATA / "streams" / "tweets.jsonl.gz"
REVIEWS = DATA / "patient-text" / "webmd.jsonl.gz"
INSTRUCTIONS = ("avx2", "avx_vnni", "avx512f", "avx512_vnni", "amx_int8", "asimddp")
SIDESTREAM = Path(sys.executable).with_name("sidestream")


class Measured(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the process and its children together, with shared pages counted once."""
    output: bytes


def hardware():
    processor = platform.processor()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(": ")[2]
        flags = next(line for line in lines if line.startswith(("flags", "Features"))).split()
        processor += f" ({', '.join(flag for flag in INSTRUCTIONS if flag in flags)})"
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, Python {platform.python_version()}"


def real_posts(path):
    """Ends the benchmark, without failing, where the posts are missing."""
    if not path.exists():
        print(f"skipped: needs {path}; set SIDESTREAM_DATA")
        sys.exit(0)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def real_tweets():
    return real_posts(TWEETS)


def both_kinds():
    return {"tweets": real_tweets()[:20_000], "reviews": real_posts(REVIEWS)[::25][:5_000]}


def write_lines(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def run(command, folder, watch_memory=False):
    peak, output = 0, folder / "output"
    with output.open("wb") as file:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=file, stderr=subprocess.DEVNULL
        )
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(_megabytes(member.memory_full_info()) for member in family))
            time.sleep(1)
        if code := process.wait():
            raise SystemExit(f"{command[:2]} exited with {code}")
        return Measured(time.perf_counter() - started, peak, output.read_bytes())


def _megabytes(memory):
    return getattr(memory, "pss", memory.rss) / 2**20
