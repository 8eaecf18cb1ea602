"""Wake the web processes' pollers through Redis, where there is one. It carries no news."""

import asyncio
from functools import cache

import redis
import redis.asyncio
from django.conf import settings

from seren.core.jobs.errands import run_later

CHANNEL = "seren.live"


def ring() -> None:
    if settings.REDIS_URL:
        run_later(lambda: _client().publish(CHANNEL, ""))


async def listen(rung: asyncio.Event) -> None:
    """Set `rung` at every ring, for ever, through any restart of Redis."""
    client = redis.asyncio.Redis.from_url(settings.REDIS_URL, socket_keepalive=True)
    while True:
        try:
            async with client.pubsub() as subscription:
                await subscription.subscribe(CHANNEL)
                async for _ in subscription.listen():
                    rung.set()
        except (redis.RedisError, OSError):
            await asyncio.sleep(1)


@cache
def _client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1)
