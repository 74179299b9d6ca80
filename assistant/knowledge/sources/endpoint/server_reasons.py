"""Picks a server's reason out of an error page, which often repeats the request and its login."""

import base64
import html
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote, quote_plus

_LONGEST = 300
_TIMED_OUT = re.compile(r"timeout|timed.out|time.limit|execution time|S1T(00|AT)", re.IGNORECASE)
_CREDENTIALS = re.compile(
    r"authorization\W{1,4}\w+(\s|%20|\+)+\S.*|\bdigest\s+\w+=.*", re.IGNORECASE
)


def says_timed_out(reason: str) -> bool:
    return _TIMED_OUT.search(reason) is not None


def reason_in(page: str, query: str, secrets: Sequence[str], login: tuple[str, str] | None) -> str:
    """Secrets go before the text is cut, or the start of one would be left."""
    hidden = [
        *secrets,
        base64.b64encode(":".join(login).encode()).decode().rstrip("=") if login else "",
    ]
    text = _without(_plain(_without(page, hidden)).replace(query, ""), hidden)
    lines = [line.strip() for line in _CREDENTIALS.sub("***", text).splitlines() if line.strip()]
    faults = [line for line in lines if re.search(r"Exception|Error\b", line)]
    timed_out = [line for line in faults if says_timed_out(line)]
    is_trace = any(line.startswith("at ") for line in lines)
    return " ".join(" ".join((timed_out or faults)[:1] if is_trace and faults else lines).split())[
        :_LONGEST
    ]


def _plain(page: str) -> str:
    with suppress(ValueError, RecursionError, AttributeError):
        fields = json.loads(page)
        stated = next(filter(None, map(fields.get, ("exception", "message", "error"))), None)
        return stated if isinstance(stated, str) else json.dumps(fields, ensure_ascii=False)
    if not re.match(r"\s*<(!doctype|html|head|body|h1)", page, re.IGNORECASE):
        return page
    markup = r"<(style|script|title)\b[^<]*</\1>|<[^<>]*>"
    return html.unescape(re.sub(markup, " ", page, flags=re.IGNORECASE))


def _without(text: str, secrets: Sequence[str]) -> str:
    """In each spelling that a URL, a web page or JSON would give them."""
    spellings = {
        spelt
        for each in filter(None, secrets)
        for spelt in (
            each,
            quote(each),
            quote(each, ""),
            quote_plus(each),
            html.escape(each),
            json.dumps(each)[1:-1],
        )
    }
    # A short name such as "ann" is left alone inside a word such as "cannot".
    patterns = (
        re.escape(each) if len(each) > 4 else rf"(?<![a-z]){re.escape(each)}(?![a-z])"
        for each in sorted(spellings, key=len, reverse=True)
    )
    return re.sub("|".join(patterns), "***", text, flags=re.IGNORECASE) if spellings else text
