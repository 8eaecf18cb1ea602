"""Stored reports and beliefs as arrays, for workers. Rows follow a sorted array of attendee ids."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from privacy.device.reports import POSTER, SLIDERS, TOPICS, Report, decode, topic_likelihood
from privacy.inference.sliders import expected_values
from privacy.models import StoredReport
from privacy.sliders import current_sliders
from seren.core.events.topics import current_line
from seren.core.models import Event, Topic


def load_reports(event: Event, kind: str, ids: np.ndarray) -> list[Report | None]:
    stored = StoredReport.objects.filter(attendee__event=event, kind=kind)
    columns = ("attendee", "mechanism", "line", "epsilon", "k", "slots", "bins")
    reports = {
        attendee: Report(kind, mechanism, line, epsilon, k, tuple(slots), tuple(bins))
        for attendee, mechanism, line, epsilon, k, slots, bins in stored.values_list(*columns)
    }
    return [reports.get(attendee) for attendee in ids.tolist()]


def topic_likelihoods(event: Event, ids: np.ndarray) -> tuple[list[Topic], np.ndarray]:
    """The topics that people may hold, and the likelihood of each person's report for each.

    A removed topic stays in play while someone's report was drawn on a line that had it.
    """
    reports = load_reports(event, TOPICS, ids)
    versions = {report.line for report in reports if report}
    lines = dict(event.topic_lines.filter(version__in=versions).values_list("version", "topics"))
    reported = {topic for line in lines.values() for topic in line}
    topics = [t for t in event.topics.all() if t.position is not None or t.pk in reported]
    topics.sort(key=lambda topic: (topic.position is None, topic.position, topic.pk))
    column = {topic.pk: index for index, topic in enumerate(topics)}

    def row(report: Report) -> np.ndarray:
        line = lines[report.line]
        weights = np.array(topic_likelihood(report, len(line)), np.float64)
        # A topic that was not on this line gets no support from the report.
        values = np.full(len(topics), weights.min())
        values[[column[topic] for topic in line]] = weights
        return (values / values.max()).astype(np.float32)

    likelihood = np.ones((len(ids), len(topics)), np.float32)
    rows: dict[tuple, np.ndarray] = {}
    for person, report in enumerate(reports):
        if report:
            alike = (report.mechanism, report.line, report.epsilon, report.bins)
            if alike not in rows:
                rows[alike] = row(report)
            likelihood[person] = rows[alike]
    return topics, likelihood


def slider_values(event: Event, ids: np.ndarray) -> np.ndarray:
    """Each person's expected answers to today's questions, from whichever version they saw."""
    current = current_sliders(event)
    questions = current.questions if current else []
    values = np.full((len(ids), len(questions)), np.nan)
    if questions:
        for asked, people, reports in slider_cohorts(event, ids):
            expected = expected_values(reports, len(asked))
            for index, question in enumerate(asked):
                if question in questions:
                    values[people, questions.index(question)] = expected[:, index]
    answered = ~np.isnan(values)
    means = np.nansum(values, axis=0) / np.maximum(answered.sum(axis=0), 1)
    return np.where(answered, values, means)


def slider_cohorts(
    event: Event, ids: np.ndarray
) -> Iterator[tuple[list[dict], list[int], list[Report]]]:
    """For each version of the questions: those questions, who answered them, and their reports."""
    cohorts: dict[int, dict[int, Report]] = defaultdict(dict)
    for person, report in enumerate(load_reports(event, SLIDERS, ids)):
        if report:
            cohorts[report.line][person] = report
    for asked in event.slider_lists.filter(version__in=cohorts):
        cohort = cohorts[asked.version]
        yield asked.questions, list(cohort), list(cohort.values())


def poster_vectors(event: Event, ids: np.ndarray) -> np.ndarray | None:
    """The decoded reports of a rehearsal of the poster's method, or None for any other event."""
    reports = load_reports(event, POSTER, ids) if event.is_rehearsal else []
    if not any(reports):
        return None
    size = len(current_line(event).topics)
    return np.array([decode(r, size) if r else [0] * size for r in reports], np.float32)
