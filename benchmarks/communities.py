"""The product's communities of a graph: python -m benchmarks.communities DIR --count K --out FILE

Only DIR/edges.csv is read. Under a header, each row has two nodes and perhaps a weight.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import Progress
from scipy.sparse import csr_array

from seren.insights.communities.finding import find_communities
from seren.insights.communities.graphs import from_edges


def read_graph(folder: Path) -> tuple[list[str], csr_array]:
    """The nodes' names, and the graph. Without weights, a repeated edge counts once."""
    with (folder / "edges.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = [[cell.strip() for cell in row] for row in csv.reader(file)]
    rows = [(line, row) for line, row in enumerate(lines, start=1) if any(row)]
    if len(rows) < 2:
        raise ValueError("edges.csv needs a header and at least one edge.")
    weighted = len(rows[0][1]) > 2
    nodes: dict[str, int] = {}
    edges = []
    for line, row in rows[1:]:
        try:
            a, b = (nodes.setdefault(name, len(nodes)) for name in row[:2] if name)
            edges.append((a, b, float(row[2]) if weighted else 1.0))
        except (ValueError, IndexError):
            wanted = "two nodes and a weight" if weighted else "two nodes"
            raise ValueError(f"Line {line} of edges.csv needs {wanted}, with commas.") from None
    graph = from_edges(len(nodes), *map(np.array, zip(*edges, strict=True)))
    return list(nodes), graph if weighted else graph.sign()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--count", type=int, required=True, help="the most communities to find")
    parser.add_argument("--out", type=Path, required=True, help="CSV of node, community")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    console = Console(stderr=True)
    try:
        nodes, graph = read_graph(arguments.folder)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
            bar = bars.add_task("Finding communities", total=1)
            labels = find_communities(
                graph,
                arguments.count,
                arguments.seed,
                lambda done: bars.update(bar, completed=done),
            )
        with arguments.out.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("node", "community"), *zip(nodes, labels, strict=True)])
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
