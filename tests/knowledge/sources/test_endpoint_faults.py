"""A server that misbehaves gives the whole answer or an error, never a short table."""

import base64
import re

import pytest

from assistant.knowledge.sources import load
from assistant.model.errors import CancelledError, InputError
from tests.knowledge.sources.graphs import PREFIXES, everything
from tests.knowledge.sources.servers import MockEndpoint

TRIPLES = 25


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
    store = load([mock.url]).store
    asked = len(mock.requests)

    def cancel_once_asked(*_):
        if len(mock.requests) > asked:
            raise CancelledError

    mock.intercept = lambda _: mock.stopped.wait()
    store.report_to(cancel_once_asked)
    with pytest.raises(CancelledError):
        everything(store)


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
