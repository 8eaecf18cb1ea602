"""The switch of `make test-services`: PostgreSQL and Redis in place of the embedded defaults."""

import atexit
import os
from contextlib import ExitStack, contextmanager
from functools import cache

from benchmarks.services import Postgres, Redis
from tests.support.stack import Stack

ON_SERVICES = os.environ.get("TEST_SERVICES") == "1"


@cache
def shared_postgres():
    """One server for each test process, which lasts as long as the process."""
    servers = ExitStack()
    atexit.register(servers.close)
    return servers.enter_context(Postgres(durable=False))


@contextmanager
def running(folder, disk=None, **variables):
    """A stack of this pass's kind. On the services, it has them as `postgres` and `redis`.

    They keep their files under `disk`, which every account must be able to enter.
    """
    if not ON_SERVICES:
        with Stack(folder, **variables) as stack:
            yield stack
        return
    with (
        Postgres(durable=False, parent=disk) as postgres,
        Redis(durable=False, parent=disk) as redis,
    ):
        variables |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        with Stack(folder, options=["--web=2", "--workers=2"], **variables) as stack:
            stack.postgres, stack.redis = postgres, redis
            yield stack
