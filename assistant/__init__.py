"""ontocause: causal questions put to an RDF knowledge base."""
