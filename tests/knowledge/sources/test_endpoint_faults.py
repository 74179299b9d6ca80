"""A server that misbehaves gives the whole answer or an error, never a short table."""

import base64
import html
import json
import re
from importlib.metadata import version
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from assistant.knowledge.sources import load
from assistant.model.errors import CancelledError, InputError
from assistant.model.source import UnitNeededError
from tests.knowledge.sources.graphs import EX, PREFIXES, everything
from tests.knowledge.sources.servers import MockEndpoint

TRIPLES = 25
TRACE = "java.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get"


@pytest.fixture(autouse=True)
def _data(mock):
    mock.add(PREFIXES + "".join(f":s{n} :p {n} ." for n in range(TRIPLES)))


def fetch_all(url):
    return everything(load([url]).store)


def test_a_silent_row_cap_is_paged_past(mock):
    mock.tamper = lambda _, rows: rows[:4]
    assert len(fetch_all(mock.url)) == TRIPLES


def test_pages_that_overlap_are_an_error(mock):
    mock.tamper = lambda query, rows: rows[:1] * min(len(rows), 5)
    with pytest.raises(InputError, match="counted 25 rows but sent 5"):
        fetch_all(mock.url)


def test_rows_that_never_come_are_an_error(mock):
    mock.tamper = lambda query, rows: [] if re.search("OFFSET [1-9]", query) else rows[:4]
    with pytest.raises(InputError, match="counted 25 rows but sent 4"):
        fetch_all(mock.url)


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (lambda r: r.send(200, "<!DOCTYPE html><p>Log in"), r"a web page \(HTML\)"),
        (lambda r: r.send(200, "@prefix : <x> ."), "download it first"),
        (lambda r: r.send(200, '{"message": "hello"}'), "not the results of my query"),
        (lambda r: r.send(200, r.truth()[:-9]), "cut short"),
        (lambda r: r.send(200, "{", {"Content-Length": 99}), "could not get an answer"),
        (lambda r: r.send(200, r.truth(), {"X-SQL-State": "S1TAT"}), "only part of an answer"),
        (lambda r: r.send(206, r.truth()), "only part of an answer"),
        (lambda r: r.send(500, "out of \x1b[2Jmemory"), r"500 .*: out of \?\[2Jmemory"),
        (
            lambda r: r.send(403, "<html><style>p{}</style><p>Set a user-agent"),
            ": Set a user-agent",
        ),
        (lambda r: r.send(400, '{"exception": "Unknown prefix"}'), ": Unknown prefix"),
        (lambda r: r.send(429, "", {"Retry-After": 7200}), "Try again in 120 minutes"),
        (lambda r: r.send(404), "no SPARQL endpoint here"),
        (lambda r: r.send(401), "ONTOCAUSE_SPARQL_USER"),
        (lambda r: r.send(302, "", {"Location": "/sparql"}), "redirects in a circle"),
    ],
)
def test_a_bad_answer_names_the_endpoint_and_the_cause(mock, respond, cause):
    mock.intercept = respond
    with pytest.raises(InputError, match=f"^{re.escape(mock.url)}: .*{cause}"):
        load([mock.url])


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_ANSWER_BYTES"])
def test_an_answer_past_a_limit_is_refused(mock, monkeypatch, limit):
    monkeypatch.setattr(f"assistant.knowledge.sources.limits.{limit}", 10)
    with pytest.raises(InputError, match="limit"):
        fetch_all(mock.url)


def test_passing_faults_are_retried(mock):
    mock.intercept = lambda request: len(mock.requests) % 3 and request.send(503)
    assert len(fetch_all(mock.url)) == TRIPLES


def test_a_server_without_graphs_is_read(mock):
    mock.intercept = lambda request: "GRAPH" in request.query and request.send(400)
    assert len(fetch_all(mock.url)) == TRIPLES


def test_a_server_that_is_down():
    with MockEndpoint() as gone:
        pass
    with pytest.raises(InputError, match="could not get an answer"):
        load([gone.url])


def test_an_answer_that_trickles_times_out(mock, monkeypatch):
    def trickle(request):
        request.send(200, "{", {"Content-Length": 10**6})
        while not mock.stopped.wait(0.02):
            request.wfile.write(b" ")
        return True

    monkeypatch.setenv("ONTOCAUSE_SPARQL_TIMEOUT", "0.2")
    mock.intercept = trickle
    with pytest.raises(InputError, match=r"did not answer within 0\.2 seconds"):
        load([mock.url])


def test_waiting_for_a_stalled_server_can_be_cancelled(mock):
    def cancel_once_asked(*_):
        if mock.requests:
            raise CancelledError

    mock.intercept = lambda _: mock.stopped.wait()
    with pytest.raises(CancelledError):
        load([mock.url], cancel_once_asked)


@pytest.mark.parametrize(
    "respond",
    [
        lambda r: r.send(500, f"SPARQL-QUERY: queryStr={r.query}\n{TRACE}"),
        lambda r: r.send(200, r.truth()[:40] + TRACE),
        lambda r: r.send(429, '{"query": "...", "exception": "Operation timed out. Last: Sort"}'),
        lambda r: r.send(500, "Virtuoso S1T00 Error SR171: Transaction timed out"),
        lambda r: r.send(200, r.truth(), {"X-SQL-State": "S1TAT"}),
        lambda r: r.send(504),
    ],
)
def test_a_query_that_timed_out_is_not_repeated_and_a_class_is_asked_for(mock, respond):
    mock.intercept = lambda request: "COUNT" in request.query and respond(request)
    with pytest.raises(UnitNeededError, match=r"ran out of time|stopped early") as need:
        load([mock.url])
    queries = [each.query for each in mock.requests]
    assert len(set(queries)) == len(queries)
    assert "SELECT" not in str(need.value)


def test_a_batch_that_is_refused_is_asked_in_smaller_ones(mock):
    mock.add(PREFIXES + "".join(f":s{n} a :Loaf ." for n in range(600)))
    mock.intercept = lambda request: request.query.count(EX) > 600 and request.send(413)
    assert len(everything(load([mock.url], unit=EX + "Loaf").store)) == 600 + TRIPLES


@pytest.mark.parametrize("stated", ["120", "Thu, 01 Jan 1970 00:02:00 GMT"])
def test_retry_after_is_honoured_in_full(mock, monkeypatch, stated):
    def stop_when_waiting(activity, *_):
        if activity.startswith("Waiting"):
            raise CancelledError(activity)

    clock = SimpleNamespace(time=lambda: 0, monotonic=lambda: 0)
    monkeypatch.setattr("assistant.knowledge.sources.endpoint.client.time", clock)
    mock.intercept = lambda request: request.send(429, "", {"Retry-After": stated})
    with pytest.raises(CancelledError, match="Waiting 120 s"):
        load([mock.url], stop_when_waiting)
    assert len(mock.requests) == 1


def test_the_user_agent_names_the_version_and_a_contact(mock, monkeypatch):
    monkeypatch.setenv("ONTOCAUSE_SPARQL_CONTACT", "ann@example.org")
    load([mock.url])
    agent = mock.requests[0].headers["User-Agent"]
    assert agent == f"ontocause/{version('ontocause')} (ann@example.org)"


@pytest.mark.parametrize("status", [401, 500])
@pytest.mark.parametrize("setting", ["PASSWORD", "TOKEN"])
@pytest.mark.parametrize("spelt", [str, quote, html.escape, json.dumps, lambda t: "x" * 290 + t])
def test_a_server_that_echoes_the_request_shows_no_login(mock, monkeypatch, status, setting, spelt):
    secret = 'tiger&"lily/9'
    monkeypatch.setenv(f"ONTOCAUSE_SPARQL_{setting}", secret)
    if setting == "PASSWORD":
        monkeypatch.setenv("ONTOCAUSE_SPARQL_USER", "marguerite")
    sent = lambda r: r.headers["Authorization"].split()[1]  # noqa: E731
    mock.intercept = lambda r: r.send(status, spelt(f"{sent(r)} marguerite {secret}"))
    with pytest.raises(InputError) as refusal:
        load([mock.url])
    hidden = ["tiger", "lily", sent(mock.requests[0])[:6], *["marguerite"] * (setting != "TOKEN")]
    assert not [each for each in hidden if each in str(refusal.value)]


def test_a_redirect_is_followed_on_the_same_server_only(mock):
    def redirect_to(target):
        return lambda r: r.path == "/sparql" and r.send(301, "", {"Location": target})

    mock.intercept = redirect_to("/moved")
    assert len(fetch_all(mock.url)) == TRIPLES
    with MockEndpoint() as other:
        mock.intercept = redirect_to(other.url)
        with pytest.raises(InputError, match="redirects to another server"):
            load([mock.url])
    assert not other.requests


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"USER": "ann", "PASSWORD": "pw"}, "Basic " + base64.b64encode(b"ann:pw").decode()),
        ({"USER": "ann", "PASSWORD": "pw"}, 'Digest username="ann"'),
        ({"TOKEN": "abc"}, "Bearer abc"),
    ],
)
def test_credentials_come_from_the_environment(mock, monkeypatch, settings, header):
    for name, value in settings.items():
        monkeypatch.setenv(f"ONTOCAUSE_SPARQL_{name}", value)
    challenge = {"WWW-Authenticate": f'{header.split()[0]} realm="r", nonce="n", qop="auth"'}
    mock.intercept = lambda r: (
        header not in r.headers.get("Authorization", "") and r.send(401, "", challenge)
    )
    assert len(fetch_all(mock.url)) == TRIPLES


def test_credentials_in_the_address_are_used_but_never_shown(mock):
    address = mock.url.replace("//", "//ann:hunter2@") + "?api_key=hunter2"
    assert load([address]).fingerprints[0].location == mock.url
    assert mock.requests[0].headers["Authorization"].startswith("Basic ")
    assert "hunter2" in mock.requests[0].path
    mock.intercept = lambda request: request.send(400, f"cannot serve {request.path}")
    with pytest.raises(InputError) as refusal:
        load([address])
    assert "hunter2" not in str(refusal.value)


def test_unusable_settings_are_refused_before_any_request(mock, monkeypatch):
    with pytest.raises(InputError, match="full IRI"):
        load([mock.url], graph="x> { ?s ?p ?o }")
    with pytest.raises(InputError, match="one SPARQL endpoint at a time"):
        load([mock.url, mock.url + "2"])
    with pytest.raises(InputError, match="not a valid URL"):
        load(["http://"])
    monkeypatch.setenv("ONTOCAUSE_SPARQL_TIMEOUT", "soon")
    with pytest.raises(InputError, match="ONTOCAUSE_SPARQL_TIMEOUT must be a number"):
        load([mock.url])
    assert not mock.requests
