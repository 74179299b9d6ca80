"""Text to acts, and names to entities. The language itself is in grammar/."""

from assistant.language.canonical import spell
from assistant.language.completion import complete
from assistant.language.lexicon import DEFAULT_THRESHOLD, Lexicon
from assistant.language.long_lines import LONGEST_LINE
from assistant.language.reading import understand

__all__ = ["DEFAULT_THRESHOLD", "LONGEST_LINE", "Lexicon", "complete", "spell", "understand"]
