"""Files, folders and SPARQL endpoints, opened as a store."""

from assistant.knowledge.sources.loading import load

__all__ = ["load"]
