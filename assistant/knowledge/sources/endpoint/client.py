"""Sends queries over HTTP, to the named host and no other."""

import json
import math
import os
import re
import threading
import time
import weakref
from concurrent.futures import Future, wait
from datetime import UTC
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any

import httpx

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.server_reasons import reason_in, says_timed_out
from assistant.knowledge.sources.source_errors import SourceError
from assistant.model.errors import InputError
from assistant.model.progress import Monitor

TIMEOUT_SECONDS = 60
GREETING_SECONDS = 15
"""For the first query, which costs a server nothing."""
RETRY_PAUSES = (0.5, 2.0)
LONGEST_PAUSE = 900
"""A server that asks for a longer rest than this gets it by our giving up."""

_TICK_SECONDS = 0.1
_QUOTED_BYTES = 1 << 20
_MOST_REDIRECTS = 3
_PASSING_FAULTS = (408, 429, 500, 502, 503)
_SECRET = re.compile(r"key|token|secret|pass|pwd|auth|sig|user|login|credential", re.I)
_NOT_AN_ENDPOINT = (
    "Give the address that takes SPARQL queries, which often ends in /sparql or /query. "
    "To open an RDF file, download it first"
)


class RejectedQueryError(SourceError):
    """The server is there, but will not run this query."""


class TimedOutError(RejectedQueryError):
    """The query ran out of time, and would again."""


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
        self._rest_until = 0.0
        user = self.url.username or os.environ.get("ONTOCAUSE_SPARQL_USER")
        password = self.url.password or os.environ.get("ONTOCAUSE_SPARQL_PASSWORD", "")
        self._login = (user, password) if user else None
        in_address = (value for name, value in self.url.params.items() if _SECRET.search(name))
        self._secrets = [user or "", password, _header("ONTOCAUSE_SPARQL_TOKEN"), *in_address]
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
            pause = self._rest_until - time.monotonic()
            self._wait(Future(), pause, f"Waiting {pause:.0f} s for {self.url.host}")
            try:
                return self._attend(query)
            except _PassingFaultError as fault:
                if not pauses:
                    raise fault.error from None
                self._rest_until = time.monotonic() + max(pauses.pop(0), fault.pause)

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
            self._wait(answer, seconds, f"Asking {self.url.host} (query {self._asked + 1})")
        finally:
            abandoned.set()
        if not answer.done():
            raise TimedOutError(
                self.location,
                f"the endpoint did not answer within {seconds:g} seconds. "
                "To wait longer, set ONTOCAUSE_SPARQL_TIMEOUT",
            )
        result = answer.result()
        self._asked += 1
        return result

    def _wait(self, answer: Future[Any], seconds: float, activity: str) -> None:
        deadline = time.monotonic() + seconds
        while not answer.done() and (left := deadline - time.monotonic()) > 0:
            self.monitor(activity)
            wait([answer], min(left, _TICK_SECONDS))

    def _request(self, query: str, seconds: float, abandoned: threading.Event) -> Any:
        for _ in range(_MOST_REDIRECTS + 2):
            try:
                with self._http.stream(
                    "POST", self.url, data={"query": query}, timeout=seconds
                ) as response:
                    if not self._must_ask_again(response):
                        return self._read(response, self._body(response, abandoned), query)
            except httpx.HTTPError as error:
                cause = f"I could not get an answer from the endpoint ({self._quote(str(error))})"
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
            address = self._quote(_without_credentials(target))
            raise self.error(
                f"it redirects to another server, {address}, which I did not "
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

    def _read(self, response: httpx.Response, body: bytearray, query: str) -> Any:
        if not response.is_success:
            raise self._refusal(response, self._quote(_text(body[:_QUOTED_BYTES]), query))
        # Virtuoso's sign that it ran out of time and sent what it had.
        if response.status_code == httpx.codes.PARTIAL_CONTENT or "x-sql-state" in response.headers:
            cause = "the endpoint stopped early and sent only part of an answer, so I cannot use it"
            raise TimedOutError(self.location, cause)
        try:
            return json.loads(body, strict=False)
        except (ValueError, RecursionError):
            raise self._unreadable(response, body, query) from None

    def _unreadable(self, response: httpx.Response, body: bytearray, query: str) -> Exception:
        # Blazegraph has sent 200 by the time a query fails, and appends a stack trace.
        trace = re.search(r"[\w.]+Exception\b.*", _text(body[-_QUOTED_BYTES:]), re.DOTALL)
        if trace and says_timed_out(reason := self._quote(trace[0], query)):
            return TimedOutError(self.location, f"the query ran out of time: {reason}")
        if bytes(body.lstrip()[:1]) in (b"{", b""):
            return _PassingFaultError(self.error("the endpoint's answer is cut short"))
        is_page = re.match(rb"\s*<(!doctype|html)", body, re.I) or (
            "html" in response.headers.get("content-type", "")
        )
        kind = "a web page (HTML)" if is_page else "something else"
        return self.error(f"it sent {kind}, not query results. {_NOT_AN_ENDPOINT}")

    def _quote(self, text: str, query: str = "") -> str:
        return reason_in(text, query, self._secrets, self._login)

    def _refusal(self, response: httpx.Response, reason: str) -> Exception:
        code = response.status_code
        status = f"({code} {httpx.codes.get_reason_phrase(code)})" + (reason and f": {reason}")
        status = status.rstrip(".")
        if code in (401, 403):
            return self.error(
                f"the endpoint refused access {status}. Set ONTOCAUSE_SPARQL_USER and "
                "ONTOCAUSE_SPARQL_PASSWORD, or ONTOCAUSE_SPARQL_TOKEN, to what it accepts. "
                "A public one may want your address in ONTOCAUSE_SPARQL_CONTACT"
            )
        if code in (404, 405, 501):
            return self.error(f"there is no SPARQL endpoint here {status}. {_NOT_AN_ENDPOINT}")
        pause = _retry_after(response)
        if pause > LONGEST_PAUSE:
            minutes = math.ceil(pause / 60)
            return self.error(f"the endpoint answered {status}. Try again in {minutes:,} minutes")
        if code == httpx.codes.GATEWAY_TIMEOUT or says_timed_out(reason):
            self._rest_until = time.monotonic() + pause
            return TimedOutError(self.location, f"the query ran out of time {status}")
        cause = f"the endpoint answered with an error {status}"
        # To be told to slow down says nothing against the query, so no other is tried instead.
        error = (
            self.error(cause) if pause or code == 429 else RejectedQueryError(self.location, cause)
        )
        return _PassingFaultError(error, pause) if code in _PASSING_FAULTS else error


def _text(body: bytearray) -> str:
    return body.decode(errors="replace")


def _retry_after(response: httpx.Response) -> float:
    """In seconds. It may be stated as a date."""
    stated = response.headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,9}", stated):
        return int(stated)
    try:
        moment = parsedate_to_datetime(stated)
    except ValueError:
        return 0
    return max(0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time())


def _headers() -> dict[str, str]:
    contact = _header("ONTOCAUSE_SPARQL_CONTACT")
    headers = {
        "Accept": "application/sparql-results+json",
        "User-Agent": f"ontocause/{version('ontocause')}" + (contact and f" ({contact})"),
    }
    if token := _header("ONTOCAUSE_SPARQL_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    return headers


def _header(variable: str) -> str:
    text = os.environ.get(variable, "").strip()
    if not (text.isascii() and text.isprintable()):
        raise InputError(f"{variable} holds characters that cannot be sent: use plain ASCII.")
    return text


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
