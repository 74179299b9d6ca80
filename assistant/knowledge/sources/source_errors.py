"""The one shape of every complaint about a source."""

from assistant.model.errors import InputError


class SourceError(InputError):
    """Causes quote files and servers, so nothing that a terminal would obey is let through."""

    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        place = f"{name}, line {line}" if line else name
        self.cause = " ".join(cause.split()).rstrip(".")
        message = f"{place}: {self.cause}."
        super().__init__("".join(each if each.isprintable() else "?" for each in message))
