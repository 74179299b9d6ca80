"""A SPARQL endpoint as a store. Importing this package imports httpx."""

from assistant.knowledge.sources.endpoint.opening import open_endpoint

__all__ = ["open_endpoint"]
