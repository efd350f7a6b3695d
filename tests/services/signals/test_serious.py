from sidestream.services.signals.alerts import review_alert
from sidestream.services.signals.job import detect
from sidestream.services.store.erasure import erase
from tests.services.signals.scenes import Scene, every_alert, pairs


def dismiss(store, alert):
    with store.write() as connection:
        return review_alert(connection, alert.id, "dismissed", revision=alert.revision, reviewer="ada")


def test_one_report_is_enough_and_reports_are_grouped(store):
    scene = Scene()
    scene.add(0, "bupropion", "Convulsion", "Headache")
    scene.add(1, "tramadol", "Convulsion", people=2)
    scene.add(2, "tramadol", "uncoded")
    found = scene.play(store)
    assert pairs(found) == [("bupropion", "Convulsion"), ("tramadol", "Convulsion"), ("tramadol", None)]
    assert [(alert.kind, alert.observed) for alert in found] == [
        ("serious", 1),
        ("serious", 2),
        ("serious", 1),
    ]


def test_a_new_report_reopens_it_and_a_copy_does_not(store):
    scene = Scene()
    scene.add(0, "bupropion", "Convulsion", text="had a seizure", author="first")
    (first,) = scene.play(store)
    assert dismiss(store, first)
    scene.add(0, "bupropion", "Headache")
    scene.add(1, "bupropion", "Convulsion", text="Had a seizure!", author="first")
    assert [(alert.state, alert.observed) for alert in scene.play(store)] == [("dismissed", 1)]
    scene.add(2, "bupropion", "Convulsion")
    (again,) = scene.play(store)
    assert (again.id, again.state, again.observed, again.episode) == (first.id, "open", 2, 2)


def test_a_decision_cannot_close_a_report_that_its_reviewer_never_saw(lite):
    scene = Scene()
    scene.add(0, "bupropion", "Convulsion")
    (seen,) = scene.play(lite)
    scene.add(1, "bupropion", "Convulsion")
    scene.play(lite)
    assert not dismiss(lite, seen)


def test_an_undated_report_alerts_until_it_is_erased(store):
    scene = Scene()
    (report,) = scene.add(None, "bupropion", "Convulsion")
    assert [alert.started_at for alert in scene.play(store)] == [None]
    erase(store, post_keys=[report.key])
    detect(store)
    assert [(alert.state, alert.observed, alert.posts_removed) for alert in every_alert(store)] == [
        ("withdrawn", 0, 1)
    ]


def test_the_same_few_words_from_someone_else_weeks_later_are_a_new_report(lite):
    short, long = "Wellbutrin gave me a seizure", "my cousin took it for a week and had a seizure at work"
    scene = Scene()
    scene.add(0, "bupropion", "Convulsion", text=short, author="first")
    scene.add(0, "bupropion", "Convulsion", text=long)
    assert dismiss(lite, *scene.play(lite))
    scene.add(20, "bupropion", "Convulsion", text=short, author="first")
    scene.add(20, "bupropion", "Convulsion", text=long)
    assert [(alert.state, alert.observed) for alert in scene.play(lite)] == [("dismissed", 2)]
    scene.add(21, "bupropion", "Convulsion", text=short)
    (again,) = scene.play(lite)
    assert (again.state, again.observed) == ("open", 3)
    # Others who write them that week are people, and no news.
    assert dismiss(lite, again)
    scene.add(22, "bupropion", "Convulsion", text=short, people=4)
    assert [(alert.state, alert.observed) for alert in scene.play(lite)] == [("dismissed", 7)]
