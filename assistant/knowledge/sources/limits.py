"""What a source may hold. Past any of these, it is refused."""

from assistant.knowledge.sources.source_errors import SourceError

MAX_TRIPLES = 100_000_000
MAX_TEXT_BYTES = 16 * 10**9
"""Of one file, once it is unpacked."""
MAX_TABLE_BYTES = 2 * 10**9
MAX_GROWTH = 200
"""How many times larger a file may get when unpacked, and again when its names are spelt out."""
FREE_GROWTH_BYTES = 50 * 10**6
"""Up to this size, growth is not limited."""
MAX_JSON_DEPTH = 100
MAX_XML_DEPTH = 1_000
MAX_ENTITY_LENGTH = 10_000
MAX_ENTITY_DEPTH = 10
MAX_ANSWER_BYTES = 500 * 10**6
"""Of one answer from an endpoint."""
MAX_ROWS = 5_000_000
"""Of one query to an endpoint, over all its pages. Past so many in all, no link is followed."""
MAX_WHOLE_STORE = 2_000_000
"""The triples of an endpoint that is fetched whole. A larger one needs a class to start from."""


def outgrown(size: int, original: int) -> bool:
    return size > max(FREE_GROWTH_BYTES, MAX_GROWTH * original)


def table_too_large(name: str) -> SourceError:
    cause = (
        f"it is past the limit for a table, {MAX_TABLE_BYTES // 10**9} GB or {MAX_TRIPLES:,} cells"
    )
    return SourceError(name, cause)
