"""The only look at an event's reports. All else is worked out from the fit that was released."""

from dataclasses import dataclass

import numpy as np

from privacy.device.reports import TOPICS
from privacy.evidence import topic_likelihoods
from privacy.models import StoredReport
from privacy.release import CROWD, Released, release
from recsys.hyperbolic.layout import incidence
from recsys.spaces import indices
from seren.core.models import Event
from seren.insights.synthesis.crowd import FittedCrowd, fit_reports
from seren.insights.synthesis.crowd_posterior import Progress

_KEY = "synthetic crowd"


@dataclass(frozen=True)
class ReleasedCrowd:
    crowd: FittedCrowd
    topic_ids: list[int]
    """Those of the crowd's columns, as the tree stood then."""

    def columns(self, topic_ids: list[int]) -> list[int]:
        return indices([topic_ids], self.topic_ids)[0]


def last_release(event: Event) -> Released:
    return release(event, _KEY, [], list)


def released_crowd(released: Released) -> ReleasedCrowd:
    return ReleasedCrowd(FittedCrowd.from_json(released.value), released.value["topic_ids"])


def release_crowd(event: Event, progress: Progress) -> Released:
    """Fit the crowd afresh. The fit is thrown away unless enough reports are new."""
    reports = StoredReport.objects.filter(
        attendee__event=event, attendee__removed_at=None, kind=TOPICS
    )
    rows = list(
        reports.order_by("attendee").values_list("attendee", "updated_at", "attendee__pins")
    )
    if len(rows) < CROWD:
        return last_release(event)
    topics, likelihood = topic_likelihoods(event, np.array([who for who, _when, _pins in rows]))
    ids = [topic.pk for topic in topics]
    areas = np.unique([topic.area for topic in topics], return_inverse=True)[1]
    pinned = incidence(indices([pins for _who, _when, pins in rows], ids), len(ids))
    pinned = pinned.astype(bool).toarray()
    # Fitted here and not by `release`, which holds the event's lock while it summarises.
    crowd = fit_reports(areas, likelihood, pinned, CROWD, np.random.default_rng(), progress)
    value = {**crowd.to_json(), "topic_ids": ids}
    return release(event, _KEY, rows, lambda _pins: value)
