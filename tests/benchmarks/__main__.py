"""Run every benchmark in turn, each in its own process, under the hardware's name."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.measuring import hardware

for script in sorted(Path(__file__).parent.glob("bench_*.py")):
    print(f"\n== {script.stem} on {hardware()}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{script.stem}"], check=True)
