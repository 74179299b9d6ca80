"""Time from a file to the table of attributes, for one table in each format.

python -m benchmarks.loading_tables [--rows N] [--runs N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.loading import median_run

SURVEY = """
import sys
from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
KnowledgeBase(load(sys.argv[1:]).store).survey()
"""


def write_formats(rows: int, folder: Path) -> None:
    """An identifier, four categories and fifteen measurements."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"id": [f"s{n}" for n in range(rows)]}
        | {f"kind{n}": random.choice(["rye", "spelt", "oat"], rows) for n in range(4)}
        | {f"x{n}": random.normal(50, 10, rows).round(2) for n in range(15)}
    )
    frame.to_csv(folder / "table.csv", index=False)
    frame.to_parquet(folder / "table.parquet")
    frame.to_excel(folder / "table.xlsx", index=False)
    statements = (
        f":{row['id']} a :Case ; " + " ; ".join(f":{k} {v!r}" for k, v in row.items()) + " .\n"
        for row in frame.to_dict("records")
    )
    (folder / "table.ttl").write_text("@prefix : <http://example.org/> .\n" + "".join(statements))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    options = parser.parse_args()
    ways = {
        "Turtle": "ttl",
        "Turtle, cached": "ttl",
        "CSV": "csv",
        "Parquet": "parquet",
        "Excel": "xlsx",
    }
    with tempfile.TemporaryDirectory() as name:
        write_formats(options.rows, Path(name))
        print("| Format | Seconds | CPU seconds |\n|---|---:|---:|")
        for way, suffix in ways.items():
            command = [sys.executable, "-c", SURVEY, f"{name}/table.{suffix}"]
            run = median_run(command, Path(name), options.runs, cold="cached" not in way)
            print(f"| {way} | {run.seconds:.2f} | {run.cpu_seconds:.2f} |")


if __name__ == "__main__":
    main()
