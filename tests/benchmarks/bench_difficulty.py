"""The difficulty stage's load time, memory and cost a reaction, and the detector's speed."""

import re
import resource
import time

from sidestream.config import Settings
from sidestream.models import Document, Post, Reaction
from sidestream.models.bundle import BUNDLED

# The tagger's invented posts mark a reaction as [phrase|status|concept].
MARKED = re.compile(r"\[([^|\]]+)\|\w(?:\|([^|\]]+))?[^\]]*\]")


def main():
    text = "\n".join(path.read_text("utf-8") for path in sorted(BUNDLED.parent.glob("spans/examples/*.txt")))
    documents = [
        Document(
            post=Post(id="1", text=phrase),
            reactions=[Reaction(text=phrase, start=0, end=len(phrase), status="reported", concept=concept)],
        )
        for phrase, concept in MARKED.findall(text)
    ]
    settings, peak_kib, started = (
        Settings(),
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        time.process_time(),
    )
    from sidestream.models.difficulty import DifficultyStage

    stage = DifficultyStage(settings)
    seconds, added_kib = (
        time.process_time() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_kib,
    )
    print(f"difficulty stage: loads in {seconds:.3f} s and {added_kib / 1024:.0f} MiB")

    from sidestream.models.difficulty import Detector  # NumPy too, which a pipeline has loaded already

    for caches in ("cold", "warm"):
        started = time.process_time()
        stage(documents)
        each_us = (time.process_time() - started) / len(documents) * 1e6
        print(f"difficulty stage: {each_us:.1f} µs a reaction, {caches}, over {len(documents):,}")

    detector, lines = Detector(), MARKED.sub(r"\1", text).splitlines()[:500]
    started = time.process_time()
    groups = sum(len(detector.groups(line)) for line in lines)
    print(f"difficulty detector: {groups / (time.process_time() - started):,.0f} groups a second")


if __name__ == "__main__":
    main()
