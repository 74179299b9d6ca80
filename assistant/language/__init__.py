"""Text to acts, and names to entities. The language itself is in grammar/."""

from assistant.language.canonical import spell
from assistant.language.completion import complete
from assistant.language.lexicon import DEFAULT_THRESHOLD, Lexicon
from assistant.language.reading import LONGEST_LINE, understand

__all__ = ["DEFAULT_THRESHOLD", "LONGEST_LINE", "Lexicon", "complete", "spell", "understand"]
