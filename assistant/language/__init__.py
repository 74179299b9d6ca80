"""Text to acts, and names to entities. The language itself is in grammar/."""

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
