"""Prometheus metrics. None is about a person, or labelled with anything that someone typed."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from seren.core.models import Job
from seren.operating.heartbeats import seconds_silent

Handler = Callable[[HttpRequest], HttpResponse]


class WorkCollector(Collector):
    """Read from the database at each scrape, so that any web process can answer for all hosts."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("seren_jobs", "Recent jobs", labels=["queue", "state"])
        waits = GaugeMetricFamily(
            "seren_job_wait_seconds", "How long the oldest due job has waited", labels=["queue"]
        )
        silence = GaugeMetricFamily(
            "seren_worker_silent_seconds", "Since a worker was last heard", labels=["queue"]
        )
        answered, now = False, timezone.now()
        with suppress(DatabaseError):
            groups = Job.objects.values_list("queue", "state").annotate(Count("pk"), Min("due_at"))
            oldest = dict.fromkeys(Job.Queue.values, now)
            for queue, state, count, due_at in groups:
                jobs.add_metric([queue, state], count)
                if state == Job.State.QUEUED:
                    oldest[queue] = min(due_at, now)
            for queue, seconds in seconds_silent().items():
                waits.add_metric([queue], (now - oldest[queue]).total_seconds())
                silence.add_metric([queue], seconds)
            answered = True
        yield GaugeMetricFamily("seren_database_up", "Whether the database answers", answered)
        yield from (jobs, waits, silence)


REGISTRY = CollectorRegistry()
REGISTRY.register(WorkCollector())
ProcessCollector(registry=REGISTRY)
# The client's multi-process mode keeps counts in mapped files, which crash a server on a full disk.
# So each process counts for itself, under its own label.
_REQUESTS = Histogram(
    "seren_request_seconds",
    "Time that Django took to answer",
    ["route", "status", "process"],
    buckets=(0.01, 0.05, 0.1, 0.5, 1, 5),
    registry=REGISTRY,
)


def time_requests(answer: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = answer(request)
        route = request.resolver_match.view_name if request.resolver_match else "none"
        labels = (route, f"{response.status_code // 100}xx", os.getpid())
        _REQUESTS.labels(*labels).observe(time.perf_counter() - start)
        return response

    return middleware
