"""The inbox, a case and the screening log in real Chromium, against a real server."""

import re
import time
from datetime import timedelta

import e2br3
import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from sidestream.services import Patient
from sidestream.services.cases import editing, opening
from sidestream.services.cases.record import today
from sidestream.services.signals.job import detect
from tests import browsing
from tests.fakes import NOON, ingest, post
from tests.servers import missing

expect.set_options(timeout=30_000)

LONG = "And so the days went on, one much like another. " * 400 + "W" * 300 + " Zoloft gave me a seizure."


@pytest.fixture(scope="module")
def browser():
    if not browsing.CHROMIUM:
        missing("Chromium (Debian: apt-get install chromium)")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def site(lite):
    with browsing.serving(lite.store) as address:
        yield address


@pytest.fixture
def tab(browser, site):
    with browsing.watched_tab(browser, site) as page:
        yield page


def receive(desk, *texts):
    """In the inbox's order, within a tier."""
    posts = [
        post(n, text, author=f"writer {n}", created_at=NOON + timedelta(n)) for n, text in enumerate(texts, 1)
    ]
    ingest(desk.store, *posts)


def slow(monkeypatch, module, name):
    act = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: time.sleep(0.4) or act(*given))


def endings(desk, count):
    ended = [desk.item(str(number)).ended for number in range(1, count + 1)]
    return [one and (one.reason or one.ending) for one in ended]


def inbox(tab):
    tab.goto("/inbox")
    expect(tab.locator(".item").first).to_be_focused()


def test_from_a_post_to_an_e2b_file_and_a_signed_log_by_keyboard(lite, tab):
    lite.load_meddra()
    receive(lite, "Wegovy put me in the hospital", "That was a scary night on Zoloft", "Zoloft and no nausea")
    inbox(tab)
    expect(tab.locator(".item").first).to_contain_text("Serious: hospitalisation")
    tab.keyboard.press("c")
    expect(tab.locator(".validity .unmet")).to_contain_text("An identifiable patient")

    tab.get_by_label("Age", exact=True).fill("34")
    tab.get_by_role("button", name="Add a reaction").press("Enter")
    tab.keyboard.type("sick")
    tab.keyboard.press("Tab")
    tab.keyboard.type("Nausea")
    tab.get_by_label("Outcome").last.select_option("recovering")
    tab.keyboard.press("Control+s")
    expect(tab.locator(".validity .met")).to_have_count(4)
    expect(tab.locator("[name=narrative]")).to_have_value(re.compile("aged 34.*coded as Nausea", re.S))
    expect(tab.locator("[data-coding]").last).to_contain_text("MedDRA 28.0")
    tab.locator("h1").click()
    tab.keyboard.type("m\n")
    expect(tab.locator(".heading .tag").first).to_have_text("Complete")
    tab.keyboard.press("e")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download").press("Enter")
    (message,) = e2br3.parse(download.value.path()).messages
    assert [(one.meddra.code, one.outcome.code) for one in message.icsr.reactions] == [
        ("90000005", "0"),
        ("90000003", "2"),
    ]
    expect(tab.locator(".heading .tag").first).to_have_text("Exported")

    tab.keyboard.press("i")
    expect(tab.locator(".item:focus")).to_contain_text("Possibly serious")
    tab.keyboard.press("s")
    tab.get_by_role("checkbox", name="Disability").press(" ")
    tab.keyboard.press("Enter")
    expect(tab.locator(".item:focus")).to_contain_text("Serious: disability")
    tab.keyboard.type("n4")
    expect(tab.locator(".ended")).to_contain_text("No identifiable patient")

    tab.goto("/screening/sample/excluded")
    expect(tab.locator(".item")).to_be_focused()
    tab.keyboard.press("1")
    expect(tab.locator("[aria-pressed=true]")).to_contain_text("Nothing missed")
    tab.goto("/screening")
    tab.get_by_role("button", name="Sign off…").press("Enter")
    ingest(lite.store, post(4, "Zoloft gave me nausea"))
    tab.keyboard.type("Read\n")
    expect(tab.locator("#sign")).to_contain_text(re.compile("4 posts screened.*has changed", re.S))
    tab.get_by_role("button", name="Sign off", exact=True).press("Enter")
    expect(tab.locator(".notice")).to_contain_text("4 posts screened, 2 items reviewed and 1 waiting. Read")
    assert lite.screening_log(today(), today()).figures["checked"] == 1


def test_keys_during_a_slow_save_all_count_and_undo_takes_one_back(lite, tab, monkeypatch):
    receive(lite, *(f"Zoloft gave me nausea, day {n}" for n in range(5)))
    slow(monkeypatch, opening, "dismiss")
    slow(monkeypatch, opening, "open_case")
    inbox(tab)
    tab.keyboard.type("n2cd\nn3u", delay=100)
    expect(tab.locator("#toast")).to_contain_text("Back in the inbox")
    assert endings(lite, 5) == ["not_the_drug", "case", "duplicate", None, None]
    assert tab.url.endswith("/inbox")


def test_a_case_that_was_opened_by_mistake_is_undone_from_its_page(lite, tab):
    receive(lite, "That was a scary night on Zoloft, with nausea")
    inbox(tab)
    tab.keyboard.press("c")
    expect(tab.locator("#live-heading .notice")).to_contain_text("possibly serious")
    expect(tab.get_by_label("Age", exact=True)).to_be_enabled()
    tab.keyboard.press("u")
    expect(tab.locator(".item:not(.ended)")).to_be_focused()
    assert ([case.state for case in lite.find()], lite.waiting()) == (["nullified"], ["1"])


def test_a_serious_alert_leads_to_the_inbox_and_closes_with_its_item(lite, tab):
    receive(lite, "Zoloft gave me a seizure", "Wegovy put me in the hospital")
    detect(lite.store)
    alerts = "/api/alerts?kind=serious"
    (alert,) = [one for one in tab.request.get(alerts).json()["items"] if one["drug"] == "sertraline"]
    tab.goto(f"/alerts/{alert['id']}")
    tab.get_by_role("link", name="ended in the inbox").click()
    expect(tab.locator(".item")).to_be_focused()
    tab.keyboard.type("n3")
    expect(tab.locator(".ended")).to_contain_text("seizure")
    detect(lite.store)
    assert tab.request.get(f"/api/alerts/{alert['id']}").json()["alert"]["review"] == "dismissed"


def test_a_later_post_is_added_and_taken_back_and_a_duplicate_is_merged(lite, tab):
    story = "Three weeks into Zoloft and the nausea has not let up for a single day"
    case, twin = lite.case(story, author="ada"), lite.case(f"{story}!", "2", author="bo")
    ingest(lite.store, post("3", "Now Zoloft gave me a seizure", author="ada"))
    inbox(tab)
    tab.keyboard.type("f1")
    tab.locator(".ended").get_by_role("link", name=case.id).last.click()
    expect(tab.locator("[name=concept]")).to_have_count(2)
    tab.keyboard.press("u")
    expect(tab.locator(".source")).to_have_count(1)
    expect(tab.locator("[name=concept]")).to_have_value("Nausea")

    tab.locator("#live-sources").get_by_role("button", name="Link or merge…").press("Enter")
    tab.get_by_label("What to do").select_option("merge")
    tab.get_by_role("button", name="Go on").press("Enter")
    expect(tab.locator("#toast")).to_contain_text("Merged")
    assert (lite.get(twin.id).merged_into, lite.get(case.id).serious, lite.waiting()) == (
        case.id,
        False,
        ["3"],
    )


def test_a_second_key_does_not_overturn_a_colleague(lite, tab):
    receive(lite, "Zoloft gave me nausea", "Zoloft made me dizzy")
    inbox(tab)
    lite.not_a_case(lite.item("1"), "no_event", reviewer="lee")
    tab.keyboard.press("c")
    expect(tab.locator("dialog[open]")).to_contain_text("ee has already ended this item")
    for key in ("c", "Escape", "c"):
        tab.keyboard.press(key)
    expect(tab.locator(".ended")).to_contain_text("lee")
    assert (endings(lite, 2), lite.find()) == (["no_event", None], [])


def test_typing_survives_a_slow_save_a_conflict_and_an_ended_session(lite, tab, monkeypatch, cli):
    case = lite.case("Zoloft gave me nausea")
    slow(monkeypatch, editing, "edit")
    tab.goto(f"/cases/{case.id}")
    dose, age = tab.get_by_label("Dose", exact=True), tab.get_by_label("Age", exact=True)
    dose.fill("50")
    tab.keyboard.press("Control+s")
    tab.keyboard.type(" mg")
    expect(tab.locator("#toast")).to_contain_text("Saved")
    expect(dose).to_have_value("50 mg")

    age.press("7")
    for key in ("Control+s", "0", "Control+s"):
        tab.keyboard.press(key)
    expect(tab.locator("[name=narrative]")).to_have_value(re.compile("aged 70"))
    expect(tab.locator("#live-history")).to_contain_text("70")

    age.fill("34")
    lite.edit(lite.get(case.id), patient=Patient(age=43, sex="male"), reviewer="lee")
    tab.keyboard.press("Control+s")
    expect(tab.locator("#clash")).to_contain_text("patient age (theirs: “43”; yours: “34”)")
    for _ in range(2):
        tab.locator("#failed").get_by_role("button", name="Close").press("Enter")
        tab.keyboard.press("Control+s")
        expect(tab.locator("#failed")).to_contain_text("Keep mine")
    assert lite.get(case.id).patient.age == 43
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Keep mine").press("Enter")
    tab.keyboard.press("Control+s")
    expect(tab.locator("#unsaved")).to_be_empty()
    saved = lite.get(case.id)
    assert (saved.patient.age, saved.patient.sex, saved.drugs[0].dose) == (34, "male", "50 mg")

    cli("users", "add", "kim", "--token")
    dose.fill("75 mg")
    tab.keyboard.press("Control+s")
    expect(tab.get_by_role("link", name="Sign in")).to_be_visible()
    expect(dose).to_have_value("75 mg")


def test_on_a_phone_a_double_tap_is_one_tap_and_nothing_overflows(lite, browser, site):
    receive(lite, LONG, *(f"Zoloft gave me nausea, day {n}" for n in range(3)))
    with browsing.watched_tab(browser, site, **browsing.PHONE) as phone:

        def double_tap(button):
            button.scroll_into_view_if_needed()
            box = button.bounding_box()
            phone.wait_for_timeout(600)
            for _ in range(2):
                phone.touchscreen.tap(box["x"] + 10, box["y"] + 10)

        inbox(phone)
        phone.keyboard.type("jk")
        expect(phone.locator(".item mark.serious")).to_be_in_viewport()
        double_tap(phone.get_by_role("button", name="Not a case").nth(1))
        double_tap(phone.get_by_role("button", name="No identifiable reporter"))
        expect(phone.locator(".ended")).to_have_count(1)
        assert endings(lite, 4) == [None, "no_reporter", None, None]

        double_tap(phone.get_by_role("button", name="Open a case").last)
        expect(phone.locator(".validity")).to_be_visible()
        assert (endings(lite, 4)[2:], [one.state for one in lite.find()]) == ([None, "case"], ["draft"])

        case = lite.open("1", reviewer="k" * 200)
        for address in ("/inbox", "/cases", f"/cases/{case.id}", f"/cases/{case.id}/cioms", "/screening"):
            phone.goto(address)
            assert phone.evaluate("document.documentElement.scrollWidth") <= 375, address


def test_a_long_case_prints_whole(lite, tab):
    case = lite.case(f"{LONG} Finis.")
    for address in (f"/cases/{case.id}", f"/cases/{case.id}/cioms"):
        tab.goto(address)
        pages = [
            "".join(page.get_textpage().get_text_range().split())
            for page in PdfDocument(tab.pdf(format="A4"))
        ]
        assert (len(pages) > 2, "Finis." in "".join(pages)) == (True, True)
        assert "".join(pages).count("another.") >= 400
    assert "25A.REPORTTYPE" in pages[-1].upper()
