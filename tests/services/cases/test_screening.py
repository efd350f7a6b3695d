from datetime import UTC, datetime, timedelta

import pytest

from sidestream.config import UserError
from sidestream.services import Conflict
from sidestream.services.cases.record import today
from sidestream.streams.events import Deletion, Gap, Position
from tests.fakes import ingest, post
from tests.services.cases.test_cases import received


def test_the_log_of_a_period_and_its_sign_off(desk):
    now = datetime.now(UTC)
    desk.receive(
        "Zoloft: seizure, aged 34",
        "Zoloft: nausea",
        "Zoloft: dizzy",
        "Zoloft: no headache",
        "Prozac: hospital",
    )
    gap = Gap(source="bluesky", started_at=now - timedelta(3), ended_at=now - timedelta(2), reason="outage")
    ingest(desk.store, post("9", "nothing about medicines"), gap, Position(source="bluesky", at=now))
    received(desk, 20)
    desk.complete(desk.open("1", reviewer="kim"), reviewer="kim")
    desk.export("out.html", "cioms", reviewer="kim")
    desk.not_a_case(desk.item("2"), "not_personal", reviewer="lee")
    desk.record_check("4", "excluded", "nothing", reviewer="lee")
    desk.record_check("4", "excluded", "reaction", reviewer="lee")

    log = desk.screening_log(today() - timedelta(30), today())
    assert log.figures == {"screened": 5, "gaps": 1, "reviewed": 2, "waiting": 2, "checked": 1, "missed": 1}
    assert (log.runs["filtered"], log.waiting["serious"], log.handed_on, log.handed_on_late) == (1, 1, 1, 1)
    assert {name: (one.case, one.not_a_case) for name, one in log.reviewers.items()} == {
        "kim": (1, 0),
        "lee": (0, 1),
    }
    assert (round(log.reviewed_serious.median_hours), log.reasons) == (480, {"not_personal": 1})
    assert set(desk.screening_log(today() - timedelta(90), today() - timedelta(30)).figures.values()) == {0}

    desk.sign_off(log, reviewer="kim", note="Read in full")
    ingest(desk.store, Deletion(source="bluesky", id="2"))
    with pytest.raises(Conflict):
        desk.sign_off(log, reviewer="lee")
    later = desk.screening_log(log.since, log.until)
    assert (later.screened, later.reviewed.items) == (4, 2)
    assert [(one.reviewer, one.figures) for one in later.sign_offs] == [("kim", log.figures)]
    with pytest.raises(UserError, match="still to come"):
        desk.sign_off(desk.screening_log(today(), today() + timedelta(1)), reviewer="kim")
