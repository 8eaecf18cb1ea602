from uuid import uuid4

import pytest

from tests.support.stack import wait_for


class Work:
    """One event's jobs on the stack."""

    def __init__(self, stack):
        self.stack = stack
        self.id = stack.run("Event.objects.create(name='Quillon', slug=slug).pk", slug=uuid4().hex)

    def enqueue(self, task, queue="rounds", seconds=0):
        self.stack.run(f"""
            from datetime import timedelta
            from seren.core.jobs import broker, outbox
            task = "tests.support.tasks.{task}"
            outbox.enqueue({self.id}, task, {self.id}, "{queue}", timedelta(seconds={seconds}))
        """)

    def jobs(self, *fields):
        jobs = f"Job.objects.filter(event={self.id}).order_by('pk')"
        return self.stack.run(f"list({jobs}.values_list(*fields))", fields=fields)

    def wait_until(self, **wanted):
        wait_for(lambda: self.jobs(*wanted)[-1] == list(wanted.values()))

    def release(self):
        (self.stack.data_dir / f"release-{self.id}").touch()

    def marks(self):
        return self.stack.run(f"Event.objects.get(pk={self.id}).name.count('!')")


@pytest.fixture
def work(stack):
    work = Work(stack)
    yield work
    work.release()


def test_long_work_holds_up_only_its_own_next_run(stack, work):
    work.enqueue("mark_when_released")
    work.wait_until(stage="Waiting")
    work.enqueue("mark_when_released")
    work.enqueue("mark")
    work.wait_until(state="done")
    assert work.jobs("state") == [["running"], ["queued"], ["done"]]
    work.release()
    wait_for(lambda: work.marks() == 3)


def test_the_sweep_sends_a_job_that_was_never_sent(work):
    work.enqueue("mark", seconds=0.1)
    work.wait_until(state="done")
    assert work.marks() == 1


def test_a_crashing_job_fails_and_its_message_stays_out_of_the_log(stack, work):
    work.enqueue("crash")
    work.wait_until(state="failed", attempts=3)
    assert "ValueError" in stack.log
    assert "Quillon" not in stack.log
