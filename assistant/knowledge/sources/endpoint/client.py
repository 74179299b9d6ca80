"""Sends queries over HTTP, to the named host and no other."""

import json
import os
import re
import threading
import time
import weakref
from concurrent.futures import Future, wait
from typing import Any

import httpx

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.source_errors import SourceError
from assistant.model.errors import InputError
from assistant.model.progress import Monitor

TIMEOUT_SECONDS = 60
GREETING_SECONDS = 15
"""For the first query, which costs a server nothing."""
RETRY_PAUSES = (0.5, 2.0)

_TICK_SECONDS = 0.1
_LONGEST_PAUSE = 30
_MOST_REDIRECTS = 3
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
_SECRET = re.compile(r"key|token|secret|pass|pwd|auth|sig|user|login|credential", re.I)
_NOT_AN_ENDPOINT = (
    "Give the address that takes SPARQL queries, which often ends in /sparql or /query. "
    "To open an RDF file, download it first"
)


class RejectedQueryError(SourceError):
    """The server is there, but will not run this query."""


class _PassingFaultError(Exception):
    def __init__(self, error: SourceError, pause: float = 0) -> None:
        self.error, self.pause = error, pause


def setting(name: str, default: float) -> float:
    text = os.environ.get(name) or str(default)
    if not re.fullmatch(r"\d*\.?\d+", text) or not float(text):
        raise InputError(f"{name} must be a number above 0.")
    return float(text)


class Client:
    def __init__(self, address: str, monitor: Monitor) -> None:
        self.monitor = monitor
        self.timeout = setting("ONTOCAUSE_SPARQL_TIMEOUT", TIMEOUT_SECONDS)
        self.url = _parse_url(address)
        self.location = _without_credentials(self.url)
        self._asked = 0
        user = self.url.username or os.environ.get("ONTOCAUSE_SPARQL_USER")
        password = self.url.password or os.environ.get("ONTOCAUSE_SPARQL_PASSWORD", "")
        self._login = (user, password) if user else None
        in_address = (value for name, value in self.url.params.items() if _SECRET.search(name))
        self._secrets = [password, os.environ.get("ONTOCAUSE_SPARQL_TOKEN"), *in_address]
        self.url = self.url.copy_with(userinfo=b"")
        self._http = httpx.Client(
            auth=self._login,
            headers=_headers(),
            # A proxy has no business with this machine.
            trust_env=self.url.host not in ("localhost", "127.0.0.1", "::1"),
        )
        weakref.finalize(self, self._http.close)

    def ask(self, query: str) -> Any:
        """The answer as SPARQL JSON. Passing faults are retried; a time-out is not."""
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                return self._attend(query)
            except _PassingFaultError as fault:
                if not pauses:
                    raise fault.error from None
                self._wait(Future(), max(pauses.pop(0), fault.pause))

    def error(self, cause: str) -> SourceError:
        return SourceError(self.location, cause)

    def _attend(self, query: str) -> Any:
        """The request has a thread of its own, so that waiting for it can be cancelled."""
        patient = self._asked or "ONTOCAUSE_SPARQL_TIMEOUT" in os.environ
        seconds = self.timeout if patient else GREETING_SECONDS
        answer: Future[Any] = Future()
        abandoned = threading.Event()

        def request() -> None:
            try:
                answer.set_result(self._request(query, seconds + 1, abandoned))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=request, daemon=True).start()
        try:
            self._wait(answer, seconds)
        finally:
            abandoned.set()
        if not answer.done():
            raise self.error(
                f"the endpoint did not answer within {seconds:g} seconds. "
                "To wait longer, set ONTOCAUSE_SPARQL_TIMEOUT"
            )
        result = answer.result()
        self._asked += 1
        return result

    def _wait(self, answer: Future[Any], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not answer.done() and (left := deadline - time.monotonic()) > 0:
            self.monitor(f"Asking {self.url.host} (query {self._asked + 1})")
            wait([answer], min(left, _TICK_SECONDS))

    def _request(self, query: str, seconds: float, abandoned: threading.Event) -> Any:
        for _ in range(_MOST_REDIRECTS + 2):
            try:
                with self._http.stream(
                    "POST", self.url, data={"query": query}, timeout=seconds
                ) as response:
                    if not self._must_ask_again(response):
                        return self._read(response, self._body(response, abandoned))
            except httpx.HTTPError as error:
                cause = f"I could not get an answer from the endpoint ({error})"
                raise _PassingFaultError(self.error(cause)) from None
        raise self.error("the endpoint redirects in a circle")

    def _must_ask_again(self, response: httpx.Response) -> bool:
        if response.next_request:
            self._follow(response.next_request.url)
            return True
        wants_digest = response.headers.get("www-authenticate", "").lower().startswith("digest")
        if wants_digest and self._login and isinstance(self._http.auth, httpx.BasicAuth):
            self._http.auth = httpx.DigestAuth(*self._login)
            return True
        return False

    def _follow(self, target: httpx.URL) -> None:
        schemes = (self.url.scheme, "https")
        if (target.host, target.port) != (
            self.url.host,
            self.url.port,
        ) or target.scheme not in schemes:
            raise self.error(
                f"it redirects to another server, {_without_credentials(target)}, which I did not "
                "follow. If you trust that address, open it instead"
            )
        self.url = target

    def _body(self, response: httpx.Response, abandoned: threading.Event) -> bytearray:
        body = bytearray()
        for block in response.iter_bytes():
            body += block
            if len(body) > limits.MAX_ANSWER_BYTES or abandoned.is_set():
                raise self.error(
                    f"an answer is past the limit of {limits.MAX_ANSWER_BYTES:,} bytes"
                )
        return body

    def _read(self, response: httpx.Response, body: bytearray) -> Any:
        is_page = bool(re.match(rb"\s*<(!doctype|html)", body, re.I)) or (
            "html" in response.headers.get("content-type", "")
        )
        if not response.is_success:
            raise self._refusal(response, "" if is_page else self._quote(body))
        # Virtuoso's sign that it ran out of time and sent what it had.
        if response.status_code == httpx.codes.PARTIAL_CONTENT or "x-sql-state" in response.headers:
            cause = "the endpoint stopped early and sent only part of an answer, so I cannot use it"
            raise _PassingFaultError(self.error(cause))
        try:
            return json.loads(body, strict=False)
        except (ValueError, RecursionError):
            if bytes(body.lstrip()[:1]) in (b"{", b""):
                raise _PassingFaultError(self.error("the endpoint's answer is cut short")) from None
            kind = "a web page (HTML)" if is_page else "something else"
            raise self.error(f"it sent {kind}, not query results. {_NOT_AN_ENDPOINT}") from None

    def _quote(self, body: bytearray) -> str:
        """Error pages often repeat the request."""
        text = body[:10_000].decode(errors="replace")
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***")
        return text[:160]

    def _refusal(self, response: httpx.Response, detail: str) -> Exception:
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        if response.status_code in (401, 403):
            return self.error(
                f"the endpoint refused access ({status}). Set ONTOCAUSE_SPARQL_USER and "
                "ONTOCAUSE_SPARQL_PASSWORD, or ONTOCAUSE_SPARQL_TOKEN, to what it accepts"
            )
        if response.status_code in (404, 405, 501):
            return self.error(f"there is no SPARQL endpoint here ({status}). {_NOT_AN_ENDPOINT}")
        cause = f"the endpoint answered with an error ({status})" + (detail and f": {detail}")
        error = RejectedQueryError(self.location, cause)
        if response.status_code not in _PASSING_FAULTS:
            return error
        pause = response.headers.get("retry-after", "")
        return _PassingFaultError(
            error, min(int(pause), _LONGEST_PAUSE) if pause.isdecimal() else 0
        )


def _headers() -> dict[str, str]:
    headers = {"Accept": "application/sparql-results+json", "User-Agent": "ontocause"}
    if token := os.environ.get("ONTOCAUSE_SPARQL_TOKEN", "").strip():
        if not (token.isascii() and token.isprintable()):
            raise InputError("ONTOCAUSE_SPARQL_TOKEN holds characters that no token has.")
        headers["Authorization"] = f"Bearer {token}"
    return headers


def _parse_url(address: str) -> httpx.URL:
    """The message leaves the address out, since a password in it could not be told apart."""
    try:
        url = httpx.URL(address)
        if url.host and (url.port or 0) < 1 << 16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise InputError("The address of the endpoint is not a valid URL.")


def _without_credentials(url: httpx.URL) -> str:
    url = url.copy_with(userinfo=b"")
    for name in url.params:
        if _SECRET.search(name):
            url = url.copy_remove_param(name)
    return str(url)
