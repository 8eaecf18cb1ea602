import csv
from itertools import combinations

import numpy as np
import pytest

from benchmarks.communities import main, read_graph
from benchmarks.communities_graphs import block_model
from benchmarks.communities_report import compare, louvain


def run(folder, *lines):
    (folder / "edges.csv").write_text("\n".join(lines))
    main([str(folder), "--count", "2", "--out", str(folder / "found.csv")])
    return list(csv.reader((folder / "found.csv").read_text().splitlines()))


def test_every_node_is_labelled_by_its_weights(tmp_path):
    pairs = combinations("abcdefghiVWXYZ", 2)
    edges = [f"{a},{b},{900 if a.islower() == b.islower() else 20}" for a, b in pairs]
    header, *rows = run(tmp_path, "a,b,seconds", *edges, "", "alone,alone,5")
    assert header == ["node", "community"]
    assert dict(rows) == dict.fromkeys([*"abcdefghi", "alone"], "0") | dict.fromkeys("VWXYZ", "1")


def test_without_weights_an_edge_counts_once(tmp_path):
    (tmp_path / "edges.csv").write_text("a,b\n7,3\n3,7\n7, 3\n")
    nodes, graph = read_graph(tmp_path)
    assert (nodes, graph.toarray().tolist()) == (["7", "3"], [[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["a,b"], "at least one edge"),
        (["a,b", "1,2", "3,"], "Line 3"),
        (["a;b", "1;2"], "with commas"),
        (["a,b,seconds", "1,2,long"], "a weight"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, capsys, lines, cause):
    with pytest.raises(SystemExit):
        run(tmp_path, *lines)
    assert cause in capsys.readouterr().err


def test_louvain_is_held_to_the_count():
    graph, _ = block_model(200, 6, 6, 0.1, seed=0)
    assert len(np.unique(louvain(graph, 3, seed=0))) == 3


def test_every_method_of_the_report_finds_obvious_communities():
    scores = compare([block_model(90, 2, 30, 0.02, seed=0, skew=0)])
    assert min(scores.values()) > 0.7
