"""SPARQL servers on loopback: two real ones, and one that misbehaves on request."""

import json
import shutil
import socket
import subprocess
import sysconfig
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import httpx
import pyoxigraph
import pytest

GRAPH = "http://example.org/graph"
VIRTUOSO_ROW_CAP = 1000


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, folder, port):
    with (
        (folder / "output").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                alive = process.poll() is None and time.monotonic() < deadline
                assert alive, (folder / "output").read_text()
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Oxigraph:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/query"
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120)

    def add(self, turtle, graph=None):
        target = f"graph={graph}" if graph else "default"
        headers = {"Content-Type": "text/turtle"}
        self._http.post(
            f"/store?{target}&lenient", content=turtle, headers=headers
        ).raise_for_status()

    def clear(self):
        self._http.post("/update", data={"update": "DROP ALL"}).raise_for_status()


@contextmanager
def oxigraph(folder):
    program = shutil.which("oxigraph", path=sysconfig.get_path("scripts")) or "oxigraph"
    port = free_port()
    with running([program, "serve", "--bind", f"127.0.0.1:{port}"], folder, port):
        yield Oxigraph(port)


class Virtuoso:
    def __init__(self, folder, sql_port, http_port):
        self.url = f"http://127.0.0.1:{http_port}/sparql"
        self._folder, self._sql_port, self._graphs = folder, sql_port, set()

    def add(self, turtle, graph=GRAPH):
        path = self._folder / "upload.ttl"
        path.write_bytes(turtle.encode() if isinstance(turtle, str) else turtle)
        self._graphs.add(graph)
        # In one transaction, a large file would take minutes.
        load = f"DB.DBA.TTLP(file_to_string_output('{path}'), '', '{graph}', 255)"
        self._sql(f"log_enable(2); {load}")

    def clear(self):
        while self._graphs:
            self._sql(f"SPARQL CLEAR GRAPH <{self._graphs.pop()}>")

    def _sql(self, statement):
        """dba is the account that every new Virtuoso database starts with."""
        command = ["isql-vt", f"127.0.0.1:{self._sql_port}", "dba", "dba", f"exec={statement};"]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "*** Error" not in result.stdout + result.stderr, result.stdout + result.stderr


@contextmanager
def virtuoso(folder):
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("virtuoso-t is not installed (Debian package virtuoso-opensource-7)")
    sql_port, http_port = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(
        "[Database]\nDatabaseFile = v.db\nErrorLogFile = v.log\nTransactionFile = v.trx\n"
        f"[Parameters]\nServerPort = 127.0.0.1:{sql_port}\nDisableUnixSocket = 1\n"
        f"DirsAllowed = {folder}\nNumberOfBuffers = 100000\n"
        f"[HTTPServer]\nServerPort = 127.0.0.1:{http_port}\nServerThreads = 10\n"
        f"[SPARQL]\nResultSetMaxRows = {VIRTUOSO_ROW_CAP}\n"
    )
    with running(["virtuoso-t", "-f", "-c", "virtuoso.ini"], folder, sql_port):
        while "Server online" not in (folder / "output").read_text():
            time.sleep(0.05)
        yield Virtuoso(folder, sql_port, http_port)


class MockEndpoint(ThreadingHTTPServer):
    """Answers truthfully, unless `intercept` takes a request over or `tamper` edits its rows."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.store = pyoxigraph.Store()
        self.requests = []
        self.rows_sent = 0
        self.stopped = threading.Event()
        self.intercept = lambda request: False
        self.tamper = lambda query, rows: rows

    def add(self, turtle):
        self.store.load(turtle, pyoxigraph.RdfFormat.TURTLE)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.query = parse_qs(form)["query"][0]
        self.server.requests.append(self)
        with suppress(ConnectionError):
            if not self.server.intercept(self):
                self.send(200, self.truth())

    def truth(self):
        result = self.server.store.query(self.query)
        answer = json.loads(result.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        rows = self.server.tamper(self.query, answer["results"]["bindings"])
        self.server.rows_sent += len(rows)
        return json.dumps({**answer, "results": {"bindings": rows}})

    def send(self, status, body="", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body.encode()), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())
        return True

    def log_message(self, *_):
        pass
