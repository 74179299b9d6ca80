"""Reports, models, graphs and tables as files.

A format that needs a heavy library is imported when it is first used, to keep launches quick.
"""

import json
from pathlib import Path

from assistant.export import graph_formats
from assistant.export.graph_drawing import graph_svg
from assistant.export.network_formats import bayes_net, model_bifxml
from assistant.export.o3prm import model_o3prm
from assistant.export.summary import study_object
from assistant.export.table_formats import table_csv, table_frame
from assistant.export.tetrad import knowledge_tetrad
from assistant.files import write_atomically
from assistant.model.errors import InputError
from assistant.model.study import Study

__all__ = ["SUFFIXES", "bayes_net", "graph_svg", "report_html", "table_frame", "write"]

SUFFIXES = (
    *(".html", ".md", ".svg", ".dot", ".o3prm", ".bifxml"),
    *(".ttl", ".csv", ".json", ".dagitty", ".tetrad"),
)


def write(study: Study, path: Path, transcript: Path | None = None) -> None:
    """Writes the study in the format that the suffix names, whole or not at all."""
    write_atomically(path, _render(study, path, transcript).encode())


def report_html(study: Study, transcript: Path | None = None) -> str:
    """The report as one page that needs no network."""
    from assistant.export.report_formats import set_html

    return set_html(study, transcript)


def _render(study: Study, path: Path, transcript: Path | None) -> str:
    match path.suffix.lower():
        case ".html":
            return report_html(study, transcript)
        case ".md":
            from assistant.export.report_formats import set_markdown

            return set_markdown(study, transcript)
        case ".svg":
            return graph_svg(study) + "\n"
        case ".dot":
            return graph_formats.graph_dot(study)
        case ".o3prm":
            return model_o3prm(study, path.stem)
        case ".bifxml":
            return model_bifxml(study)
        case ".ttl":
            from assistant.export.turtle import findings_turtle

            return findings_turtle(study)
        case ".csv":
            return table_csv(study)
        case ".json":
            return json.dumps(study_object(study), indent=2) + "\n"
        case ".dagitty":
            return graph_formats.graph_dagitty(study)
        case ".tetrad":
            return knowledge_tetrad(study)
    raise InputError(f"Cannot write {path}: {_advice(path)}.")


def _advice(path: Path) -> str:
    match path.suffix.lower():
        case ".pdf" | ".docx" | ".doc" | ".odt" | ".rtf":
            page = path.with_suffix(".html")
            return f'say "export to {page}", which Word opens and a browser prints to PDF'
        case ".xlsx" | ".xls" | ".ods":
            return f'say "export to {path.with_suffix(".csv")}", which any spreadsheet opens'
    return f"its name must end in one of {' '.join(SUFFIXES)}; .html gives the report"
