"""Text to acts, and names to entities. The language of record is in grammar/.

In: a typed line, the names of a survey and the open question. Out: a `Reading`.
understanding.py weighs what the grammar makes of the line against what the learned model does.
"""

from assistant.language.names.lexicon import DEFAULT_THRESHOLD, Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.suggesting.completion import complete
from assistant.language.suggesting.plain_sentences import spell
from assistant.language.understanding import prepare, understand

__all__ = [
    "DEFAULT_THRESHOLD",
    "LONGEST_LINE",
    "Lexicon",
    "complete",
    "prepare",
    "spell",
    "understand",
]
