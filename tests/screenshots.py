"""Pictures of the review page, taken in Chromium. It changes nothing that a reviewer would.

sidestream demo --no-serve
python -m tests.screenshots docs/alert.png --page alert     # one, for the README
python -m tests.screenshots build/screenshots               # every page, wide and narrow
"""

import argparse
from pathlib import Path

import httpx

from sidestream.config import load_settings
from sidestream.services.store import open_store
from sidestream.services.web.rendering import link
from tests.browsing import chromium, serving

WIDE, NARROW = 1280, 375


def addresses(get):
    """Each page by name. `get` gives the API's answer for a path."""
    overview = get("/api/overview")
    lists = ("inbox", "cases", "alerts", "drugs", "reactions", "labels", "audit")
    pages = {name: f"/{name}" for name in (*lists, "try", "api", "sign-in")}
    pages |= {
        "overview": "/",
        "review": "/review?review=open",
        "excluded": "/review/excluded",
        "find": "/find?q=vert",
    }
    for row in overview["drugs"][:1]:
        pages |= {"drug": link("/drugs", row["drug"]), "summary": link("/summaries", row["drug"])}
    for row in overview["reactions"][:1]:
        pages["reaction"] = link("/reactions", row["concept_id"])
    for alert in [one for one in overview["spikes"] if one["drug"]][:1]:
        pages["alert"] = link("/alerts", alert["id"])
        pages["pair"] = link("/reactions", alert["concept_id"], drug=alert["drug"])
    for alert in overview["serious"][:1]:
        pages["serious"] = link("/alerts", alert["id"])
    for post in get("/api/posts?limit=1")["items"]:
        pages["post"] = link("/posts", post["key"])
    pages |= {name: f"/{name}" for name in ("inbox", "cases", "screening")}
    for case in get("/api/cases?limit=1")["items"]:
        pages["case"] = link("/cases", case["id"])
    if "escalated" in get("/api/dossiers/1"):
        pages["dossier"] = "/dossiers/1"
    return pages


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, help="a folder, or with --page a PNG file")
    parser.add_argument("--page", help="overview, alert, review, drug, pair, summary, ...")
    parser.add_argument("--height", type=int, default=900)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--db")
    arguments = parser.parse_args()
    with (
        open_store(load_settings(db=arguments.db, port=0), create=False) as store,
        serving(store) as site,
        chromium() as browser,
    ):
        pages = addresses(lambda path: httpx.get(site + path, trust_env=False, timeout=60).json())
        shots = (
            [(arguments.page, WIDE)] if arguments.page else [(n, w) for w in (WIDE, NARROW) for n in pages]
        )
        tab = browser.new_page(
            color_scheme="dark" if arguments.dark else "light", device_scale_factor=2 if arguments.page else 1
        )
        tab.set_default_timeout(120_000)
        for name, width in shots:
            tab.set_viewport_size({"width": width, "height": arguments.height})
            tab.goto(site + pages[name])
            if name == "review":
                tab.keyboard.press("j")
            path = arguments.output if arguments.page else arguments.output / f"{name}-{width}.png"
            tab.screenshot(path=path, full_page=not arguments.page)
            print(path)


if __name__ == "__main__":
    main()
