"""SPARQL endpoints. Importing this package imports httpx.

In: an address, and perhaps a class. Out: the triples of a small store, or those around a sample
of the class's members, in memory.
"""

from assistant.knowledge.sources.endpoint.opening import open_endpoint

__all__ = ["open_endpoint"]
