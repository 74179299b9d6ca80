"""Stand-ins for a terminal that cannot show Unicode."""

import locale
import os
import unicodedata

_STAND_INS = str.maketrans(
    dict(zip("▁▂▃▄▅▆▇█—–−·•×‘’“”µμ", "._-=+*%#---.*x''\"\"uu", strict=True))
    | {"→": "->", "←": "<-", "↔": "<->", "…": "...", "±": "+/-", "≤": "<=", "≥": ">=", "°": "deg "}
)


def to_ascii(text: str) -> str:
    """Accents are dropped, which names survive: they can be typed without them."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_STAND_INS))
    bare = "".join(each for each in letters if not unicodedata.combining(each))
    return bare.encode("ascii", "replace").decode()


def terminal_is_utf8() -> bool:
    """Asks the environment, because Python itself switches to UTF-8 under the C locale."""
    if os.environ.get("LC_ALL") or os.environ.get("LANG") not in ("C", "POSIX"):
        return os.name == "nt" or locale.getencoding().upper().replace("-", "") == "UTF8"
    return os.environ.get("LC_CTYPE", "C.UTF-8") != "C.UTF-8" and "UTF" in locale.getencoding()
