"""The Celery app. A message carries only a job's id, so losing or repeating one does no harm."""

from typing import Any

import kombu
from celery import Celery
from django.conf import settings

from seren.core.jobs.errands import run_later
from seren.core.jobs.models import Job

RUN_JOB = "seren.run_job"
IS_EMBEDDED = settings.BROKER_URL.startswith("sqlite:")


class PromptConnection(kombu.Connection):
    """Tries again every second. Celery's pauses grow to 30 s, and no setting shortens them."""

    def ensure_connection(self, *arguments: Any, **options: Any) -> kombu.Connection:
        pauses = {"interval_start": 1, "interval_step": 0, "interval_max": 1}
        return super().ensure_connection(*arguments, **pauses | options)


app = Celery("seren", fixups=[])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    task_default_queue=Job.Queue.SLOW.value,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Unset, it warns; it never applies.
    # Any limit would make a new job wait for an acknowledgement, which is sent up to 2 s late.
    worker_prefetch_multiplier=0,
)
if settings.REDIS_URL:
    app.conf.broker_transport_options = {
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "max_retries": 1,
        "interval_start": 0,
    }
elif IS_EMBEDDED:
    app.conf.broker_transport = "seren.core.jobs.embedded:Transport"
app.amqp.Connection = PromptConnection


def send(job_id: int, queue: str) -> None:
    """Tell a worker about a job. Returns at once, and never raises."""
    run_later(lambda: app.send_task(RUN_JOB, args=[job_id], queue=str(queue)))


def declare_queues() -> None:
    """Also loads and connects the transport, which would otherwise delay the first job."""
    with app.producer_or_acquire() as producer:
        for queue in Job.Queue.values:
            producer.maybe_declare(app.amqp.queues[queue])
