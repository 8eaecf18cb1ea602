"""Every route in the URLconf has a budget of queries, which a larger event does not raise."""

from functools import partial

from benchmarks.interfaces import cost_of
from benchmarks.visits import Scene, visits


def either_way(route, queries):
    return {f"GET {route}": queries, f"POST {route}": queries}


API, ADMIN = "/api/v1/events/<slug>/", "/admin/core/event/<object_id>/"
MOST_QUERIES = 25
# What a whole hall asks for at once, and whatever needs more than the rest may take.
PINNED = {
    f"POST {API}join": 10,
    f"POST {API}reports": 14,
    f"PUT {API}presence": 16,
    f"GET {API}state": 16,
    f"POST {API}meetings/<meeting>/messages": 13,
    f"PUT {API}meetings/<meeting>/rating": 23,
    f"POST {API}meetings/<meeting>/nobody-came": 28,
    f"DELETE {API}my-data": 80,
    f"POST {ADMIN}rounds/<round_id>/publish/": 40,
    f"POST {ADMIN}people/<attendee_id>/erase/": 80,
    f"POST {ADMIN}people/<attendee_id>/remove/": 38,
    f"POST {ADMIN}complaints/<complaint_id>/remove/": 40,
    **either_way("/e/<slug>/meetings/<meeting>/chat/", 31),
    **either_way(f"{ADMIN}console/", 61),
    **either_way(f"{ADMIN}console/poll/", 61),
    **either_way(f"{ADMIN}results/", 30),
    **either_way(f"{ADMIN}results.csv", 30),
}
# These delete a hall's rows some hundreds at a time.
IN_BATCHES = {f"POST {ADMIN}delete/", f"POST {ADMIN}rounds/<round_id>/discard/"}


def costs_at(people):
    scene = Scene(people)
    return {str(visit): cost_of(partial(scene.request, visit)) for visit in visits()}


def test_no_route_fails_or_takes_more_queries_than_it_should(db):
    small, large = costs_at(60), costs_at(240)
    counts = {name: cost.queries for name, cost in large.items() if name not in IN_BATCHES}

    assert [name for name, cost in large.items() if cost.outcome == 500] == []
    assert [name for name in [*PINNED, *IN_BATCHES] if large[name].outcome >= 400] == []
    assert {name: n for name, n in counts.items() if n > small[name].queries} == {}
    assert {name: n for name, n in counts.items() if n > PINNED.get(name, MOST_QUERIES)} == {}
    assert all(large[name].queries - small[name].queries <= 20 for name in IN_BATCHES)
