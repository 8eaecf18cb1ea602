"""A worker's job, as organising/parts/job.html shows it."""

from dataclasses import dataclass

from seren.core.jobs.outbox import is_stalled, latest_job
from seren.core.models import Job


@dataclass(frozen=True)
class Work:
    job_id: int
    state: str
    stalled: bool
    percent: int
    stage: str
    error: str
    attempts: int

    @property
    def in_trouble(self) -> bool:
        return self.stalled or self.state == Job.State.FAILED


def unfinished_work(task: str, subject: int) -> Work | None:
    job = latest_job(task, subject)
    if job is None or job.state == Job.State.DONE:
        return None
    percent = round(100 * job.progress)
    return Work(job.pk, job.state, is_stalled(job), percent, job.stage, job.error, job.attempts)
