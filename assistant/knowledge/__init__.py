"""From RDF to attributes and a table."""

from assistant.knowledge.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]
