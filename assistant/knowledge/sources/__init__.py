"""Opens what the expert named.

In: RDF files, tables, folders, zips and a SPARQL endpoint. Out: one store of triples in memory,
and remarks on what was joined, stacked, sampled or not read.
"""

from assistant.knowledge.sources.loading import load

__all__ = ["load"]
