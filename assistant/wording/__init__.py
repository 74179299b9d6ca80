"""Every sentence that the assistant says."""

import importlib
import pkgutil

from assistant.wording.speech import printable, sentence, word

__all__ = ["printable", "sentence", "word"]

# Importing a topic's module registers its replies with `speech.phrase`.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
