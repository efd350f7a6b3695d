"""In Chromium, no post is skipped or lost from view: long ones, on paper, and on a phone."""

import re
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pypdfium2
from playwright.sync_api import expect

from sidestream.services.review import alerts
from sidestream.services.review.changes import AlertDecision
from sidestream.services.signals.job import detect
from tests.browsing import PHONE
from tests.fakes import NOON, ingest, post
from tests.scenario import decided, document, store_posts, write
from tests.services.vocabulary.releases import FLOATY, Invented
from tests.services.web.test_deciding import QUEUE, press, then

FILLER = "The weeks went by and I kept a diary of every meal and every walk.\n" * 60


def only_alert(store):
    with store.read() as connection:
        (alert,) = alerts.list_alerts(connection, "all").items
    return alert


def test_an_alert_skips_no_post_and_its_figures_follow_the_decisions(sqlite, tab):
    store_posts(sqlite, *(f"Lamictal, a seizure #{n}" for n in range(24)))
    tab.goto(f"/alerts/{only_alert(sqlite).id}")
    press(tab, "j", *["x", "1"] * 3)
    expect(tab.locator(".figures")).to_contain_text("in 21 posts")
    tab.get_by_role("link", name="Next page").click()
    expect(tab.locator(".post .text")).to_have_text([re.compile(f"#{n}$") for n in range(20, 24)])


def test_an_alert_that_has_grown_is_not_dismissed_unseen(sqlite, tab):
    store_posts(sqlite, "Lamictal, a seizure")
    tab.goto(f"/alerts/{only_alert(sqlite).id}")
    write(sqlite, document(sqlite, 7, "a seizure on Lamictal", NOON))
    tab.get_by_role("button", name="Dismiss…").click()
    press(tab, *"Known", "Control+Enter")
    expect(tab.locator("#dismiss [data-error]")).to_contain_text("it is now open, with 2 people")
    expect(tab.locator(".figures")).to_contain_text("in 2 posts")
    assert only_alert(sqlite).state == "open"
    tab.get_by_role("button", name="Dismiss", exact=True).click()
    expect(tab.locator("#history")).to_contain_text("Known")
    tab.wait_for_load_state()
    press(tab, "j", "x", "1", "x", "1")
    expect(tab.get_by_text("This alert is withdrawn.")).to_be_visible()
    expect(tab.locator("#history")).to_contain_text("Its posts were ruled out")
    expect(tab.get_by_role("button", name="Reopen")).to_have_count(0)


def test_a_printed_dossier_has_every_post_and_no_line_over_another(sqlite, tab):
    store_posts(sqlite, *(f"Lamictal, a seizure #{n}# {FILLER * (n % 40 == 3)}" for n in range(103)))
    alert = only_alert(sqlite)
    alerts.decide_alert(sqlite, alert.id, AlertDecision(review="escalated", revision=alert.revision), "kim")
    tab.goto("/dossiers/1")
    printed = ""
    with pypdfium2.PdfDocument(tab.pdf(format="A4")) as pdf:
        for page in pdf:
            text = page.get_textpage()
            printed += text.get_text_range()
            boxes = sorted((text.get_rect(n) for n in range(text.count_rects())), key=lambda box: box[1])
            for (left, _, right, top), (next_left, next_bottom, next_right, _) in pairwise(boxes):
                assert min(top - next_bottom, min(right, next_right) - max(left, next_left)) < 3
    assert [int(n) for n in re.findall(r"#(\d+)#", printed)] == list(range(102, -1, -1))
    assert (printed.count("kept a diary"), printed.count("“a seizure”")) == (180, 103)


def test_a_long_posts_marked_words_and_dialogs_stay_on_the_screen(sqlite, tab, phone):
    store_posts(
        sqlite, *[f"Zoloft {n}: queasiness\n{FILLER}no energy\n{FILLER}a pounding head" for n in (1, 2)]
    )
    for page in (tab, phone):
        page.goto(QUEUE)
        for phrase in ["queasiness", "no energy", "a pounding head", "queasiness", "no energy"]:
            press(page, "j")
            expect(page.locator("mark.current")).to_have_text(phrase)
            expect(page.locator("mark.current")).to_be_in_viewport(ratio=0.9)
            expect(page.locator(".mention.current [data-action=confirm]")).to_be_in_viewport(ratio=0.9)
        press(page, "a")
        expect(page.locator("#add")).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#add [name=search]")).to_be_in_viewport(ratio=0.99)


def test_back_keeps_the_place_and_the_sample(sqlite, tab):
    store_posts(sqlite, *(f"Zoloft {n}: no energy, but without queasiness" for n in range(30)))
    for path in (QUEUE, "/review/excluded"):
        tab.goto(path)
        tab.locator(".mention").nth(19).focus()
        press(tab, "j")
        texts, place = tab.locator(".post .text").all_inner_texts(), tab.locator(":focus").get_attribute("id")
        press(tab, "o")
        tab.wait_for_url("**/posts/*")
        tab.go_back()
        expect(tab.locator(f"#{place}")).to_be_focused()
        expect(tab.locator(f"#{place}")).to_be_in_viewport()
        assert tab.locator(".post .text").all_inner_texts() == texts


def test_long_names_fit_a_phone(sqlite, phone):
    name = "hydrochlorothiazide" * 6
    ingest(
        sqlite, post(1, f"a seizure {'aaargh' * 30}", drug=name, source="forum" * 12), dataset="archive" * 9
    )
    ingest(sqlite, post(2, created_at=NOON - timedelta(1)))
    detect(sqlite)
    pages = ["/", "/drugs", f"/drugs/{name}", "/alerts", f"/alerts/{only_alert(sqlite).id}"]
    for path in [*pages, f"/reactions/Convulsion?drug={name}", f"/review?drug={name}"]:
        assert phone.goto(path).ok
        assert (path, phone.evaluate("document.documentElement.scrollWidth")) == (
            path,
            PHONE["viewport"]["width"],
        )


def test_an_export_holds_the_search_and_a_drugs_page_gives_its_report(sqlite, tab):
    store_posts(sqlite, "Zoloft: can't eat, queasiness", "Zoloft: can’t work, no energy", "Zoloft: a seizure")

    def download(control):
        with tab.expect_download() as started:
            control.click()
        return started.value.suggested_filename, Path(started.value.path()).read_text(encoding="utf-8-sig")

    tab.goto("/review?q=can’t")
    expect(tab.locator(".post")).to_have_count(2)
    tab.get_by_role("button", name="Export…").click()
    _, listing = download(tab.get_by_role("link", name="CSV"))
    assert (len(listing.splitlines()), "seizure" in listing) == (3, False)
    tab.goto("/drugs/Zoloft")
    tab.get_by_role("button", name="Periodic report…").click()
    tab.get_by_label("From", exact=True).fill("2026-03-01")
    tab.get_by_label("Format").select_option("html")
    name, report = download(tab.get_by_role("button", name="Download"))
    assert (name, "Convulsion" in report) == ("report-sertraline-2026-03-01.html", True)


def test_a_reaction_is_recoded_to_a_meddra_term_that_we_lack(sqlite, tab, cli):
    store_posts(sqlite, "Zoloft: the room spinning")
    assert cli("vocab", "import", Invented().write()).code == 0
    tab.goto(QUEUE)
    press(tab, "j", "r")
    tab.locator("#recode [name=search]").fill("floaty")
    expect(tab.locator("#recode .choices button").first).to_contain_text("Floaty feeling")
    then(tab, "Recoded", "Enter")
    coding = re.compile(rf"LLT Floaty feeling \({FLOATY}\) · PT Déjà flottant .* Nerve troubles · MedDRA 1.0")
    expect(tab.locator(".coded")).to_have_text(coding)
    assert decided(sqlite, "llt_code") == [(FLOATY,)]
    tab.locator(".mention p a").click()
    expect(tab.locator("h1")).to_have_text("Déjà flottant with sertraline")
    expect(tab.locator(".heading").first).to_contain_text("Nerve troubles · MedDRA 1.0")


def test_try_says_what_counts_refuses_an_unknown_drug_and_survives_back(tab):
    tab.goto("/try")
    tab.get_by_role("textbox", name="Text", exact=True).fill("no headache, but dizzy")
    drug = tab.get_by_label("The drug, if")
    drug.fill("banana")
    drug.press("Enter")
    expect(tab.locator("#result")).to_contain_text("'banana' is not a known drug")
    drug.fill("Zoloft")
    drug.press("Enter")
    outcomes = [
        re.compile("Not counted: the writer says that it did not happen"),
        re.compile(r"^\s*Counted:"),
    ]
    expect(tab.locator(".outcome")).to_have_text(outcomes)
    expect(tab.locator(".uncounted")).not_to_contain_text("%")
    expect(tab.locator("#result .legend")).to_contain_text("not that the drug caused it")
    tab.goto("/drugs")
    tab.go_back()
    expect(tab.locator(".outcome")).to_have_text(outcomes)
