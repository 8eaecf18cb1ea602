"""Audience sizes as figures that have passed the gate for aggregates."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from privacy.exports import Figure, screened
from seren.core.formats.topic_trees import Leaf
from seren.insights.synthesis.crowd_audiences import Audiences
from seren.insights.synthetic.released_crowd import ReleasedCrowd


def audience_table(
    released: ReleasedCrowd, tree: dict[int, Leaf], picks: float | None
) -> list[Figure]:
    """Each area, and under it its topics, with the small ones together. Labels: area, topics."""
    audiences, everyone = Audiences(released.crowd, picks), released.crowd.people
    cells = dict(zip(released.topic_ids, released.crowd.cells.tolist(), strict=True))
    areas: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for topic, (area, _name) in tree.items():
        if topic in cells:
            areas[area][cells[topic]].append(topic)
    figures = []
    for area, groups in areas.items():
        columns = released.columns([topic for group in groups.values() for topic in group])
        whole = _figure((area, _("Any topic")), audiences, columns, [everyone])
        figures.append(whole)
        for group in sorted(groups.values(), key=len) if len(groups) > 1 else []:
            labels = (area, _(" or ").join(tree[topic][1] for topic in group))
            figures.append(
                _figure(labels, audiences, released.columns(group), [everyone, whole.people])
            )
    return screened(figures)


def audience_of(released: ReleasedCrowd, topic_ids: list[int], picks: float | None) -> Figure:
    """Those who care about any of these topics."""
    columns = released.columns(topic_ids)
    if len(columns) < len(topic_ids):
        return Figure((), None, 0, note=_("A topic that you chose is newer than this crowd."))
    audiences = Audiences(released.crowd, picks)
    beside = [released.crowd.people, *(audiences.of([column]).size for column in columns)]
    return screened([_figure((), audiences, columns, beside)])[0]


def _figure(
    labels: tuple[str, ...], audiences: Audiences, columns: list[int], beside: Sequence[int]
) -> Figure:
    audience = audiences.of(columns)
    interval = _("95%% interval: %(low)d to %(high)d") % audience._asdict()
    remainders = [other - audience.size for other in beside]
    return Figure(labels, audience.size, audience.size, _("people"), interval, remainders)
