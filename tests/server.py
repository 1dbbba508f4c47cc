"""A file server on the loopback address that can be told to misbehave."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = "hang up"  # A fault: the connection is closed with no reply.
# For every Python of a run to begin with.
NO_NETWORK = """
import sys
from parlata.fetch import http
http.FIRST_WAIT_SECONDS = 0
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("Tried to connect", file=sys.stderr)
        raise OSError("Network is unreachable")
sys.addaudithook(refuse)
"""


class Server(ThreadingHTTPServer):
    """`faults` lists, for a path, what its next requests get: a status with headers, or a number of bytes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, {}, []
        self.ranges = True
        self.delay = 0
        self.busy = threading.Lock()
        self.overlapped = False

    def asked(self, path):
        """The time and headers of each request for this path."""
        return [(when, headers) for asked, when, headers in self.requests if asked == path]

    def publish(self, wiki, date, jobs, status="done"):
        """Lay a dump out as Wikimedia does. `jobs` holds each job's files by name."""
        listed = {}
        for job, files in jobs.items():
            self.files |= {f"/{wiki}/{date}/{name}": content for name, content in files.items()}
            sums = {name: {"sha1": hashlib.sha1(content).hexdigest()} for name, content in files.items()}
            listed[job] = {"status": status, "files": sums}
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": listed}).encode()
        listing = self.files.get(f"/{wiki}/", b'<html><a href="latest/">latest/</a>')
        self.files[f"/{wiki}/"] = listing + f'<a href="{date}/">{date}/</a>'.encode()

    def export(self, wiki, date, files, complete=True, listed=True):
        """Lay a Content File Export out. Its `date` has hyphens."""
        home = f"/other/mediawiki_content_current/{wiki}/"
        self.files |= {f"{home}{date}/xml/bzip2/{name}": content for name, content in files.items()}
        if complete:
            sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
            self.files[f"{home}{date}/xml/bzip2/SHA256SUMS"] = "".join(sums).encode()
        if listed:
            self.files[home] = self.files.get(home, b"<html>") + f'<a href="{date}/">{date}/</a>'.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, time.time(), self.headers))
        server.overlapped |= server.busy.locked()
        with server.busy:
            time.sleep(server.delay)
        fault = server.faults[self.path].pop(0) if server.faults.get(self.path) else None
        if fault == HANG_UP:
            return None
        if isinstance(fault, tuple):
            return self._reply(*fault)
        if self.path not in server.files:
            return self._reply(404, {})
        content = server.files[self.path]
        tag = f'"{hashlib.md5(content).hexdigest()}"'
        if not (server.ranges and "Range" in self.headers and self.headers.get("If-Range", tag) == tag):
            return self._reply(200, {"ETag": tag}, content, fault)
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(content):
            return self._reply(416, {"Content-Range": f"bytes */{len(content)}"})
        span = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return self._reply(206, {"ETag": tag, "Content-Range": span}, content[start:], fault)

    def _reply(self, status, headers, content=b"", cut=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[:cut])

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
