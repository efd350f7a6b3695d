"""Streams of finished documents, written straight to the sink, and a loopback webhook."""

import itertools
import json
import random
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sidestream.models import Document, DrugMention, Post, Reaction
from sidestream.services.signals.alerts import read_alerts
from sidestream.services.signals.job import detect
from sidestream.services.store import StoreSink
from sidestream.streams.messages import Batch

CONCEPTS = {
    "Headache": "C0018681",
    "Dizziness": "C0012833",
    "Nausea": "C0027497",
    "Insomnia": "C0917801",
    "Rash": "C0015230",
    "Urticaria": "C0042109",
    "Pruritus": "C0033774",
    "Tremor": "C0040822",
    "Convulsion": "C0036572",
    "uncoded": None,
}
USUAL = {"Headache": 0.1, "Dizziness": 0.05, "Nausea": 0.05, "Insomnia": 0.03}
DRUGS = ("sertraline", "metformin", "ibuprofen")
START = datetime(2026, 1, 5, tzinfo=UTC)


class Scene:
    """`usual` and `add` make posts; `play` stores those not yet stored, and runs detection."""

    def __init__(self, seed=0, start=START):
        self.start = start
        self.documents = []
        self._random = random.Random(seed)
        self._numbers = itertools.count()
        self._played = 0

    def usual(self, days, drugs=DRUGS, posts=8, shares=USUAL, **fields):
        for day, drug, _ in itertools.product(days, drugs, range(posts)):
            concepts = [name for name, share in shares.items() if self._random.random() < share]
            self.add(day, drug, *concepts, **fields)
        return self

    def add(self, day, drug, *concepts, people=1, dataset="", assumed=False, version="1", tags=(), **fields):
        made = []
        for number in itertools.islice(self._numbers, people):
            words = " ".join(f"w{self._random.randrange(9999)}" for _ in range(6))
            when = day is not None and self.start + timedelta(day, self._random.randrange(86400))
            defaults = {
                "text": words,
                "author": f"a{number}",
                "source": "bluesky",
                "created_at": when or None,
            }
            reactions = [
                Reaction(
                    text=name,
                    start=place,
                    end=place + 1,
                    status="reported",
                    drugs=[drug],
                    attribution="assumed" if assumed else "named",
                    concept_id=CONCEPTS[name],
                    concept=CONCEPTS[name] and name,
                    serious=name in ("Convulsion", "uncoded"),
                )
                for place, name in enumerate(concepts)
            ]
            made.append(
                Document(
                    post=Post(id=str(number), **defaults | fields),
                    key=f"k{number:06}",
                    dataset=dataset,
                    drugs=[] if assumed else [DrugMention(drug, drug, 0, 1)],
                    assumed_drug=drug if assumed else None,
                    reactions=reactions,
                    tags=list(tags),
                    versions={"drugs": version},
                )
            )
        self.documents += made
        return made

    def play(self, store):
        write(store, self.documents[self._played :])
        self._played = len(self.documents)
        return standing(store)

    def day_of(self, moment):
        return (moment - self.start).days


def write(store, documents=(), **others):
    StoreSink(store, "test").write(Batch(documents=list(documents), **others))
    detect(store)


def every_alert(store):
    with store.read() as connection:
        return read_alerts(connection)[::-1]


def standing(store):
    return [alert for alert in every_alert(store) if alert.state != "withdrawn"]


def pairs(alerts):
    return [(alert.drug, alert.concept) for alert in alerts]


@contextmanager
def listening(files=None, tls=None):
    """A server whose `calls` are the POSTs' headers and JSON. `statuses` are its first answers to them."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.calls.append((self.headers, body))
            self.answer(server.statuses.pop(0) if server.statuses else 200, b"ok")

        def do_GET(self):
            self.answer(200, files[self.path]) if self.path in files else self.answer(404)

        def answer(self, status, body=b""):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.calls, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
