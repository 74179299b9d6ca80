"""Builds SVG from elements, so that a label can never be taken for markup."""

from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len

from assistant.export.safe_names import plain

INK = "#1f2933"
MUTED = "#5b6673"
RULE = "#c5ccd4"
ACCENT = "#14538f"
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def canvas(width: float, height: float, title: str) -> Element:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=width, height=height, viewBox=f"0 0 {_figure(width)} {_figure(height)}")
    _set(root, font_family=FONT, font_size=13, fill=INK)
    add(root, "title", title)
    return root


def add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    """An underscore in an attribute's name stands for a hyphen."""
    element = SubElement(parent, tag)
    element.text = plain(text)
    _set(element, **attributes)
    return element


def serialised(root: Element) -> str:
    return tostring(root, encoding="unicode")


def text_width(text: str, size: float = 13) -> float:
    """An estimate on the wide side: the reader's fonts are not known."""
    wide = sum(letter.isupper() or letter in "mw@%&" for letter in text)
    return size * (0.56 * cell_len(text) + 0.3 * wide)


def points(*pairs: tuple[float, float]) -> str:
    return " ".join(f"{_figure(x)},{_figure(y)}" for x, y in pairs)


def _set(element: Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        spelt = plain(value) if isinstance(value, str) else _figure(value)
        element.set(name.rstrip("_").replace("_", "-"), spelt)


def _figure(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
