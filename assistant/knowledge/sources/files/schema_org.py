"""Stands in for the JSON-LD context of schema.org, which would otherwise have to be fetched."""

import json
import re
from collections.abc import Iterable, Iterator

_NAMESPACE = "http://schema.org/"
_LINKS = ("url", "sameAs", "image", "license", "additionalType", "mainEntityOfPage", "contentUrl")
_CONTEXT = json.dumps(
    {"@vocab": _NAMESPACE, "schema": _NAMESPACE, "id": "@id", "type": "@type"}
    | {name: {"@type": "@id"} for name in _LINKS}
).encode()
_REFERENCE = re.compile(
    rb'("@context"\s*:\s*(?:\[\s*(?:(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\})\s*,\s*)*?)?)'
    rb'"https?:\\?/\\?/(?:www\.)?schema\.org(?:\\?/(?:docs\\?/jsonldcontext\.json(?:ld)?)?)?"'
)
_OVERLAP = 1 << 14
"""A context may lie across two blocks."""


def with_schema_org(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        text = _REFERENCE.sub(lambda found: found[1] + _CONTEXT, rest + block)
        if len(text) > _OVERLAP:
            yield text[:-_OVERLAP]
        rest = text[-_OVERLAP:]
    if rest:
        yield rest
