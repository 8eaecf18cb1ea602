import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

from seren.runtime import bodies


def test_only_a_few_large_bodies_are_held_at_once_and_small_ones_pass_them(monkeypatch):
    monkeypatch.setattr(bodies, "_room_for_large", asyncio.Semaphore(bodies.LARGE_BODIES_AT_ONCE))
    at_once, inside = [], set()

    async def django(scope, receive, send):
        inside.add(scope["client"])
        at_once.append(set(inside))
        await asyncio.sleep(0.01)
        inside.remove(scope["client"])

    async def post(client, size):
        async def receive():
            return {"type": "http.request", "body": bytes(size)}

        scope = {"path": "/admin/login/", "headers": [], "client": client}
        await bodies.call_with_body(django, scope, receive, None)

    async def crowd():
        large = [post(number, settings.MAX_BODY_BYTES + 1) for number in range(12)]
        await asyncio.gather(*large, post("small", 10))

    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one.
        thread.submit(asyncio.run, crowd()).result()
    assert len(at_once) == 13
    assert max(at_once, key=len) == {0, 1, 2, 3, "small"}
