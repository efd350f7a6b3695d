import json
from pathlib import Path

import pytest

from sidestream.streams.archives import ArchiveOptions, read_archives


@pytest.fixture(scope="session")
def read():
    """Save bytes, text or JSON records under a name that says nothing, and return the events."""

    def run(content, name="archive", **options):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_archives([Path(name)], ArchiveOptions(**options)))

    return run
