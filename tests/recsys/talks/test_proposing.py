import pytest

from recsys.talks.proposing import Proposer
from recsys.talks.track_tree import tree_from_tracks

TOPICS = [
    (1, "Operations", "Containers and Kubernetes"),
    (2, "Data", "Databases"),
    (3, "Sea", "Corals"),
]


@pytest.mark.parametrize(
    ("title", "track", "text", "expected"),
    [
        ("Docker for beginners", "", "", [1]),
        ("Fast queries", "", "Your database is slow. PostgreSQL need not be, nor SQL.", [2]),
        ("Counting coral", "", "", [3]),
        ("A database of reefs", "Corals", "", [3, 2]),
        ("Lunch", "", "Bring a container.", []),
    ],
)
def test_proposals(title, track, text, expected):
    assert Proposer(TOPICS).propose(title, track, text) == expected


def test_tracks_that_share_talks_become_neighbours():
    tracks = ["AI; Vision", "Cloud", "cloud", "No Track", "", "Data: Search"]
    assert tree_from_tracks(tracks) == [
        ("Data", "Search"),
        *(("Topics", name) for name in ("AI", "Vision", "Cloud")),
    ]
