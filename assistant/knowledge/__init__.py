"""From RDF to attributes and a table."""

from assistant.knowledge.base import KnowledgeBase

__all__ = ["KnowledgeBase"]
