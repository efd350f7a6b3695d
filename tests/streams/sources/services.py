"""Loopback servers that speak each service's protocol, one scripted connection after another."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.fakes import NOON

SILENCE = object()
CUT = object()
NOON_US = int(NOON.timestamp()) * 10**6


def jetstream_event(second, text="dizzy on Zoloft", operation="create", rkey=None, **record):
    commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": str(rkey or second)}
    commit["record"] = {"text": text, **record}
    return {"did": "did:plc:ada", "time_us": NOON_US + second * 10**6, "kind": "commit", "commit": commit}


def account_event(second, status=None):
    account = {"active": False, "status": status} if status else {"active": True}
    return {"did": "did:plc:ada", "time_us": NOON_US + second * 10**6, "kind": "account", "account": account}


def status(number, content="<p>dizzy on Zoloft</p>", **fields):
    account = {"acct": "ada", "url": "https://example.org/@ada"}
    return {
        "id": str(number),
        "content": content,
        "created_at": NOON.isoformat(),
        "account": account,
        **fields,
    }


class Service:
    """Each script is a status or a list of messages. After the last, every connection gets a 401."""

    def __init__(self, scripts):
        self.scripts = list(scripts)
        self.queries = []
        self.closed = threading.Event()

    def next_script(self, path):
        self.queries.append(dict(parse_qsl(urlsplit(path).query)))
        return self.scripts.pop(0) if self.scripts else 401


@contextmanager
def jetstream(*scripts):
    service = Service(scripts)

    def answer(connection, request):
        connection.script = service.next_script(request.path)
        return connection.respond(connection.script, "") if isinstance(connection.script, int) else None

    def play(connection):
        with suppress(ConnectionClosed):
            for message in connection.script:
                if message is SILENCE:
                    connection.recv()
                connection.send(message if isinstance(message, str) else json.dumps(message))

    with serve(play, "127.0.0.1", 0, process_request=answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        service.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        yield service


@contextmanager
def http_service(*scripts, routes):
    """`routes` maps the last word of a path to a function of (query, body, headers). Others stream."""
    service = Service(scripts)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            url = urlsplit(self.path)
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
            if route := routes.get(url.path.replace(".", "/").rpartition("/")[2]):
                return self.reply(*route(dict(parse_qsl(url.query)), body, self.headers))
            service.authorization = self.headers["Authorization"]
            script = service.next_script(self.path)
            with suppress(OSError):
                return self.reply(script, {}) if isinstance(script, int) else self.stream(script)

        def do_POST(self):
            self.do_GET()

        def reply(self, code, answer):
            content = json.dumps(answer).encode()
            self.send_response(code)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After", "7" if code == 429 else "")
            self.end_headers()
            self.wfile.write(content)

        def stream(self, script):
            self.close_connection = True
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for message in script:
                if message is SILENCE:
                    service.closed.wait()
                if message in (SILENCE, CUT):
                    return
                data = (message if isinstance(message, str) else json.dumps(message) + "\r\n").encode()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            self.wfile.write(b"0\r\n\r\n")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        service.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield service
        finally:
            service.closed.set()
            server.shutdown()


class Rules(dict):
    """X's rules endpoint, which holds someone else's rule to begin with."""

    def __init__(self):
        super().__init__({"0": {"id": "0", "value": "cats"}})

    def __call__(self, query, body, headers):
        for rule in (body or {}).get("add", []):
            number = str(max(map(int, self)) + 1)
            self[number] = {"id": number, **rule}
        for number in (body or {}).get("delete", {}).get("ids", []):
            del self[number]
        return 200, {"data": list(self.values())}


def tweet(number, text="dizzy on Zoloft", **fields):
    data = {"id": str(number), "text": text, "author_id": "9", "created_at": NOON.isoformat(), **fields}
    return {"data": data, "matching_rules": [{"id": "0"}]}
