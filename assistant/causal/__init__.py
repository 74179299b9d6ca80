"""From a graph to verdicts, effects and the next best question."""
