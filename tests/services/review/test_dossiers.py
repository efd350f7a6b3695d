from pathlib import Path

import msgspec

from sidestream.services.review.alerts import Frozen


def test_a_dossier_that_an_earlier_version_stored_still_reads():
    """If this fails, give the new field a default. Do not change the file."""
    stored = Path(__file__).with_name("stored-dossier.json").read_bytes()
    assert msgspec.json.decode(stored, type=Frozen).alert.title == "Tinnitus with sertraline"
