"""Sets a report as HTML or as Markdown."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from assistant.export.graph_drawing import graph_svg
from assistant.export.safe_names import plain
from assistant.export.svg_plots import chart_svg, histogram_svg, interval_svg
from assistant.model.document import Block, Preformatted, Report
from assistant.model.replies.reply import Line, Tone
from assistant.model.study import Study
from assistant.wording.results.report_text import report
from assistant.wording.text_plots import chart

_MARKDOWN = re.compile(
    r"""
    [\\`*\[\]|~$#]                           # markup wherever it stands
    | <(?!\ )                                 # a tag
    | (?<![^\W_])_ | _(?![^\W_])              # emphasis, which cannot start inside a word
    | &(?=\S*;)                               # an entity
    | ^> | ^[-+](?![\d.]) | ^\d+[.)](?=\ )  # a quotation, a list or a rule
    | :(?=//) | (?<=www)\. | @                # what would become a link by itself
    """,
    re.VERBOSE,
)


def set_html(study: Study, transcript: Path | None) -> str:
    environment = _environment(autoescape=True)
    environment.finalize = lambda value: value if isinstance(value, Markup) else plain(str(value))
    environment.filters["histogram"] = lambda column: Markup(histogram_svg(column))
    environment.filters["interval"] = lambda row, forest: Markup(interval_svg(row, forest))
    environment.filters["chart"] = lambda plot: Markup(chart_svg(plot))
    environment.filters["drawn"] = lambda names: Markup(graph_svg(study, names))
    return environment.get_template("report.html").render(report=_document(study, transcript))


def set_markdown(study: Study, transcript: Path | None) -> str:
    environment = _environment(autoescape=False)
    environment.filters["text"] = _escaped
    environment.filters["fenced"] = _fenced
    environment.filters["chart"] = chart
    return environment.get_template("report.md").render(report=_document(study, transcript))


def _document(study: Study, transcript: Path | None) -> Report:
    return report(study, transcript, version("ontocause"))


def _environment(autoescape: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("assistant.export"),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["by_kind"] = _by_kind
    return environment


def _by_kind(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Each block with the name of its class. The rows of a plot made of characters become one."""
    runs = groupby(blocks, lambda block: isinstance(block, Line) and block.tone is Tone.FIGURE)
    for is_figure, run in runs:
        if is_figure:
            rows = tuple(block.text for block in run if isinstance(block, Line))
            yield Preformatted.__name__, Preformatted(rows)
        else:
            yield from ((type(block).__name__, block) for block in run)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", plain(text).strip())


def _fenced(lines: Iterable[str]) -> str:
    """The fence is longer than any run of backticks inside it."""
    body = "\n".join(map(plain, lines))
    fence = "`" * (1 + max(map(len, re.findall("``+", body)), default=2))
    return f"{fence}\n{body}\n{fence}"
