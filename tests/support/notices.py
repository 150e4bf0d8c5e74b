"""A service on loopback that Apprise can send notices to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.waiting import PATIENCE

SECRET = "s3cret"


class Service(ThreadingHTTPServer):
    """Accepts, refuses, or hangs until it is let go."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.got, self.status, self.answering = [], 200, threading.Event()
        self.answering.set()

    def url(self, topic):
        return f"json://127.0.0.1:{self.server_port}/{SECRET}/{topic}"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.got.append((self.path.rpartition("/")[2], body["message"]))
            self.server.answering.wait(PATIENCE)
            self.send_response(self.server.status)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass


@contextlib.contextmanager
def running_service():
    with Service() as service:
        threading.Thread(target=service.serve_forever, args=(0.02,), daemon=True).start()
        yield service
        service.answering.set()
        service.shutdown()
