"""What a scientist might run instead: Tetrad's BOSS on a CSV file and on 30 resamples of it.

Run as a script, `python tetrad_script.py FILE`, with ONTOCAUSE_TETRAD and JAVA_HOME set. It imports
nothing of ontocause. The score is the degenerate Gaussian with penalty 2, and the searches share
all the cores.
"""

import csv
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jpype
import numpy as np

RESAMPLES = 30


def tetrad(name):
    return jpype.JClass(f"edu.cmu.tetrad.{name}")


def read(path):
    """The complete rows, by column: numbers, or the codes of a category."""
    with Path(path).open(encoding="utf-8", newline="") as lines:
        _, *rows = csv.reader(lines)
    columns = []
    for texts in np.array([row for row in rows if all(row)]).T:
        try:
            columns.append(texts.astype(float))
        except ValueError:
            columns.append(np.unique(texts, return_inverse=True)[1].astype(np.int32))
    return [each for each in columns if each.min() < each.max()]


def links(columns, rows):
    nodes = jpype.JClass("java.util.ArrayList")()
    numbers, codes = jpype.JDouble[:, :](len(columns)), jpype.JInt[:, :](len(columns))
    for place, values in enumerate(columns):
        if values.dtype.kind == "f":
            nodes.add(tetrad("data.ContinuousVariable")(f"v{place}"))
            numbers[place] = jpype.JDouble[:](values[rows])
        else:
            nodes.add(tetrad("data.DiscreteVariable")(f"v{place}", int(values.max()) + 1))
            codes[place] = jpype.JInt[:](values[rows])
    box = tetrad("data.MixedDataBox")(nodes, len(rows), numbers, codes)
    data = tetrad("data.BoxDataSet")(box, nodes)
    # The small ridge lets it go on where one column is a sum of others.
    score = tetrad("search.score.DegenerateGaussianScore")(data, True, 1e-6)
    score.setPenaltyDiscount(2)
    graph = tetrad("search.PermutationSearch")(tetrad("search.Boss")(score)).search()
    return [frozenset(map(str, (each.getNode1(), each.getNode2()))) for each in graph.getEdges()]


def main(path):
    jpype.startJVM(classpath=[os.environ["ONTOCAUSE_TETRAD"]], convertStrings=True)
    columns, random = read(path), np.random.default_rng(0)
    rows = len(columns[0])
    parts = [random.permutation(rows)[: 2 * rows // 3] for _ in range(RESAMPLES)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        whole, *others = pool.map(lambda part: links(columns, part), [np.arange(rows), *parts])
    found = Counter(link for graph in others for link in graph)
    print(f"{len(whole)} edges, {sum(found[link] > RESAMPLES / 2 for link in whole)} found again")


if __name__ == "__main__":
    main(sys.argv[1])
