"""ontocause: causal questions put to an RDF knowledge base.

>>> import assistant
>>> chat = assistant.open("example:bakery")
>>> answer = chat.say("Does yeast dose cause loaf volume?")
>>> chat.study().verdict
'supported'
"""

from typing import TYPE_CHECKING

from assistant.model.errors import InputError

if TYPE_CHECKING:
    from assistant.conversation.api import Answer, Chat, Study, open

__all__ = ["Answer", "Chat", "InputError", "Study", "open"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, so that the command starts without pandas."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from assistant.conversation import api

        return getattr(api, name)
