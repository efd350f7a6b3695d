"""The page records what the reviewer meant, and nothing else: on a slow server, and on a phone."""

import time

from playwright.sync_api import expect
from sqlalchemy import delete

from sidestream.services import Decision
from sidestream.services.review import decisions
from sidestream.services.store.tables import audit, tokens
from sidestream.services.vocabulary import Names
from sidestream.services.web import accounts
from tests.fakes import rows, stored_post
from tests.scenario import decided, store_posts

QUEUE = "/review?review=open"
THREE = ["Zoloft: a pounding head", "Zoloft: queasiness", "Zoloft: no energy"]


def press(tab, *keys, apart_ms=0):
    for key in keys:
        tab.keyboard.press(key)
        tab.wait_for_timeout(apart_ms)


def then(tab, message, *keys):
    press(tab, *keys)
    expect(tab.get_by_role("status")).to_have_text(message)


def double_tap(phone, button):
    """The touches carry their own times, so that a slow machine does not part them."""
    box, screen, now = button.bounding_box(), phone.context.new_cdp_session(phone), time.time()
    finger = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    for at, kind, touching in [
        (0, "Start", finger),
        (0.03, "End", []),
        (0.2, "Start", finger),
        (0.23, "End", []),
    ]:
        touch = {"type": f"touch{kind}", "touchPoints": touching, "timestamp": now + at}
        screen.send("Input.dispatchTouchEvent", touch)
        phone.wait_for_timeout(60)


def colleague_rejects(store):
    post = stored_post(store, 0)
    span = {"start": post.reactions[0].start, "end": post.reactions[0].end}
    rejection = Decision(version=post.version, verdict="rejected", reason="negated", **span)
    decisions.decide(store, Names(store), post.key, rejection, "kim")


def test_keys_and_clicks_during_a_save_wait_their_turn(sqlite, tab, slow):
    store_posts(sqlite, *THREE, "Lipitor: the room spinning", "Lipitor: sleepless nights, queasiness")
    tab.goto(QUEUE)
    press(tab, "j", "c", "x", "2", "c", apart_ms=250)
    press(tab, *"rvertigo")  # these letters are typed, and are no shortcuts
    expect(tab.locator("#recode .choices button").first).to_contain_text("Vertigo")
    then(tab, "Recoded", "Enter")
    for button in tab.locator(".post").last.locator("[data-action=confirm]").all():
        button.click()
    expect(tab.locator(".decided")).to_have_count(6)
    assert decided(sqlite, "concept", "review", "reason") == [
        ("Headache", "confirmed", None),
        ("Nausea", "rejected", "negated"),
        ("Fatigue", "confirmed", None),
        ("Vertigo", "confirmed", None),
        ("Insomnia", "confirmed", None),
        ("Nausea", "confirmed", None),
    ]


def test_a_double_tap_is_one_tap_and_can_be_undone(sqlite, phone):
    store_posts(sqlite, *THREE, *THREE)
    phone.goto(QUEUE)
    reject = phone.locator("[data-action=reject]").first
    reject.evaluate("button => button.scrollIntoView({block: 'center'})")  # where a reason will appear
    double_tap(phone, reject)
    expect(phone.locator("#reject")).to_be_visible()
    phone.get_by_role("button", name="Close").tap()
    confirm = phone.locator("[data-action=confirm]").nth(2)
    confirm.evaluate("button => button.scrollIntoView({block: 'end'})")  # so that the next post scrolls in
    double_tap(phone, confirm)
    expect(phone.get_by_role("status")).to_have_text("Confirmed")
    assert rows(sqlite, audit, "action") == [("confirm",)]
    phone.locator("#toast button").tap()
    expect(phone.get_by_role("status")).to_have_text("Undone")
    assert decided(sqlite, "text") == []


def test_undo_goes_back_through_posts_and_history_follows(sqlite, tab):
    first, *_ = store_posts(sqlite, *THREE)
    tab.goto(QUEUE)
    press(tab, "j", "c", "x", "1", "u", "u")
    then(tab, "Nothing to undo on this page", "u")
    assert decided(sqlite, "text") == []
    tab.goto(f"/posts/{first}")
    then(tab, "Nothing was changed", "j", "s", "Enter")
    press(tab, "s")
    tab.get_by_label("Hospitalisation").check()
    tab.get_by_label("Pregnancy").check()
    then(tab, "Assessment saved", "Enter")
    expect(tab.locator(".post")).to_contain_text("Serious: hospitalisation")
    expect(tab.locator("#history")).to_contain_text("situations: none → pregnancy")
    press(tab, "s")
    tab.get_by_label("Hospitalisation").uncheck()
    press(tab, "Enter")
    expect(tab.locator(".post .tag.serious")).to_have_count(0)
    assert (stored_post(sqlite, 0).seriousness, stored_post(sqlite, 0).tags) == ([], ["pregnancy"])


def test_a_second_key_does_not_overturn_a_colleague(sqlite, tab, slow):
    store_posts(sqlite, *THREE)
    tab.goto(QUEUE)
    colleague_rejects(sqlite)
    press(tab, "j", "c", "c")
    expect(tab.get_by_role("status")).to_contain_text("changed since you loaded it")
    expect(tab.locator("#failed")).to_contain_text("Headache, rejected by kim")
    press(tab, "c", "Escape", "j")
    then(tab, "Confirmed", "c")
    assert decided(sqlite, "concept", "review") == [("Headache", "rejected"), ("Nausea", "confirmed")]


def test_what_was_typed_outlives_a_conflict_and_a_session(sqlite, tab):
    store_posts(sqlite, *THREE)
    with sqlite.write() as connection:
        accounts.add_user(connection, "lee", "reviewer", "correct horse battery")

    def sign_in(page):
        page.get_by_label("Name").fill("Lee")
        page.get_by_label("Password").fill("correct horse battery")
        page.keyboard.press("Enter")
        page.wait_for_url("**/review?*")

    tab.goto(QUEUE)
    sign_in(tab)
    colleague_rejects(sqlite)
    press(tab, "j", "e", *"20 mg", "Enter")
    error = tab.locator("#details [data-error]")
    expect(error).to_contain_text("changed since you loaded it")
    with sqlite.write() as connection:
        connection.execute(delete(tokens))
    dose = tab.get_by_label("Dose", exact=True)
    dose.press("Enter")
    with tab.expect_popup() as other:
        error.get_by_role("link", name="Sign in").click()
    sign_in(other.value)
    dose.press("Enter")
    expect(tab.get_by_role("status")).to_have_text("Details saved")
    assert stored_post(sqlite, 0).details.dose == "20 mg"


def test_the_focus_moves_only_to_what_is_waiting_nearby(sqlite, tab):
    negated = "Zoloft without queasiness"
    store_posts(sqlite, "Zoloft: no energy, but without queasiness", *[negated] * 3)
    tab.goto(QUEUE)
    then(tab, "Confirmed", "j", "c", "c", "x", "1")
    tab.locator(".post .text").click(position={"x": 3, "y": 8})
    then(tab, "Undone", "c", "u")
    assert rows(sqlite, audit, "action") == [("confirm",), ("undo",)]

    tab.goto("/review/excluded")
    excluded = tab.locator("[data-excluded]")
    second = excluded.nth(1).get_attribute("id")
    excluded.first.focus()
    then(tab, "Rejected", "x", "2")
    expect(tab.locator(f"#{second}")).to_be_focused()


def test_an_added_reaction_has_the_selected_words_and_one_drug(sqlite, tab):
    text = "🙂 Zoloft &amp; Lipitor\r\nthere, ER first: queasiness. Then the ER again, and itchy arms"
    store_posts(sqlite, text)
    tab.goto(QUEUE)
    expect(tab.locator(".post .text")).to_contain_text("Zoloft & Lipitor")
    then(tab, "Confirmed", "j", "c")

    def choose(concept):
        tab.locator("#add [name=search]").fill(concept)
        tab.locator("#add .choices button", has_text=concept).first.click()
        tab.wait_for_timeout(500)  # or the next choice would be half of a double click

    tab.locator(".post .text").evaluate("""text => {
        const last = text.lastChild, at = last.data.indexOf(" ER");
        getSelection().setBaseAndExtent(last, at, last, at + 4);
    }""")
    press(tab, "a")
    tab.get_by_label("atorvastatin").check()
    choose("Malaise")
    expect(tab.get_by_role("status")).to_have_text("Reaction added")
    press(tab, "a", *"first: queasiness")
    choose("Vertigo")
    expect(tab.locator("#add [data-error]")).to_contain_text("overlap “queasiness”, which is confirmed")
    tab.locator("#add [name=words]").fill("er")
    choose("Vertigo")
    expect(tab.locator(".decided")).to_have_count(3)
    assert decided(sqlite, "start", "text", "concept", "drugs") == [
        (text.index("ER"), "ER", "Vertigo", []),
        (text.index("queasiness"), "queasiness", "Nausea", ["atorvastatin", "sertraline"]),
        (text.rindex("ER"), "ER", "Malaise", ["atorvastatin"]),
    ]


def test_changing_the_drug_never_confirms_a_rejected_reaction(sqlite, tab):
    store_posts(sqlite, "Zoloft and Ozempic: queasiness")
    colleague_rejects(sqlite)
    tab.goto("/review?review=rejected")
    then(tab, "Nothing was changed", "j", "d", "Enter")
    then(tab, "Drug changed", "d", "Space", "Enter")
    assert decided(sqlite, "drugs", "review", "reason") == [(["semaglutide"], "rejected", "negated")]
