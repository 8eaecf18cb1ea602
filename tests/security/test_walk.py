"""Every URL, by every method, as every kind of caller."""

import json
import re
from itertools import product
from urllib.parse import urlencode, urlsplit

from django.test import Client

from seren import asgi
from seren.core.accounts.tokens import COOKIE
from tests.security.planted import MARKUP, READERS
from tests.security.rules import ANYONE, API, OUTSIDE_DJANGO, PAGES, RULES
from tests.security.walking import WRITES, insider, routes

METHODS = ("GET", *WRITES)
POLICY = {
    "default-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
}


def body_for(route, ids):
    """Where the body names what is acted on, or a write needs one to take effect."""
    bodies = {
        f"{API}complaints": {"message": ids["message_id"]},
        f"{API}me": {"name": "Changed"},
        f"{API}presence": {"state": "paused"},
        f"{API}meetings/{{meeting}}/messages": {"text": "Hello"},
        f"{API}meetings/{{meeting}}/rating": {"value": 1},
        f"{PAGES}me/devices/": {"device": ids["id"]},
    }
    return (json.dumps if route.startswith("api/") else urlencode)(bodies.get(route, {}))


def is_refusal(response, slug):
    if response.status_code == 302:
        request = response.wsgi_request
        doors = {f"/e/{slug}/"} - {request.path}
        if request.user.is_anonymous:
            doors |= {"/admin/login/", "/admin/"}
        return urlsplit(response.url).path in doors and not response.wrote
    return response.status_code in (401, 403, 404, 405)


def faults_in(response, caller, is_allowed, is_refused):
    text = response.body.decode(errors="replace")
    if response.status_code >= 500:
        yield "crashes"
    if is_allowed and is_refused and response.status_code != 405:
        yield "is refused"
    if not is_allowed and not is_refused:
        yield "gets through"
    if response.wrote and not is_allowed:
        yield f"writes to {response.wrote}"
    if response.wrote - {"core_job"} and response.wsgi_request.method == "GET":
        yield "writes, though it is a read"
    for marker, readers in READERS.items():
        if marker in text and not (is_allowed and caller in readers):
            yield f"shows {marker}"
    if "html" in response.get("Content-Type", ""):
        if set(response.get("Content-Security-Policy", "").split("; ")) != POLICY:
            yield "lacks the security policy"
        if MARKUP in text:
            yield "turns text into markup"


def test_every_url_has_a_rule_and_every_rule_a_url():
    assert set(routes()) == {rule.rpartition(" ")[2] for rule in RULES}


def test_each_caller_gets_what_the_rules_allow_and_no_more(walker):
    faults, seen, reached, written = [], set(), set(), set()
    for route, method, caller in product(routes(), METHODS, sorted(ANYONE)):
        allowed = RULES.get(f"{method} {route}", RULES.get(route, set()))
        if _repeats_another(route, method, caller, allowed):
            continue
        response = walker.send(caller, method, route, body_for(route, walker.ids))
        verdict = caller in allowed, is_refusal(response, walker.ids["slug"])
        faults += [
            f"{method} /{route} as {caller} ({response.status_code}) {fault}"
            for fault in faults_in(response, caller, *verdict)
        ]
        seen |= {marker for marker in READERS if marker.encode() in response.body}
        reached |= set() if verdict[1] else {route}
        written |= response.wrote
    assert not faults, "\n".join(faults)
    # Were these to fail, the checks above would have passed for want of anything to find.
    assert seen == set(READERS)
    assert reached == {route for route in routes() if RULES[route]}
    assert {"chat_message", "matching_rating", "core_attendee", "knox_authtoken"} <= written


def _repeats_another(route, method, caller, allowed):
    """Outside the API a PUT, PATCH or DELETE renders the page again, and rendering is slow."""
    if allowed == ANYONE and caller not in ("stranger", "attendee", "removed"):
        return True
    if caller in ("projector", "monitor") and route.startswith(("api/", "admin/", "e/")):
        return True
    return caller in allowed and method not in ("GET", "POST") and not route.startswith("api/")


def test_no_cookie_writes_without_the_csrf_token(walker):
    walker.client = Client(enforce_csrf_checks=True)
    for route, method in product(routes(), WRITES):
        response = walker.send(
            insider(route), method, route, body_for(route, walker.ids), Authorization=""
        )
        assert not response.wrote, (method, route)
        if response.status_code != 405 and route != "api/":
            assert response.status_code == 403, (method, route)
    walker.cookies["attendee"]["csrftoken"] = token = "a" * 32
    with_token = {"Authorization": "", "X-CSRFToken": token}
    assert walker.send("attendee", "POST", "api/v1/account/code", **with_token).wrote
    assert walker.send("attendee", "POST", f"{PAGES}me/code/", **with_token).wrote


def test_no_parameter_or_header_redirects_to_another_site(walker):
    elsewhere = "//elsewhere.invalid/"
    query = urlencode(dict.fromkeys(["next", "back", "url", "_changelist_filters"], elsewhere))
    targets = set()
    for route in routes():
        if not route.startswith("api/"):
            caller = insider(route)
            sent = walker.send(caller, "POST", route, query, query=f"?{query}", Referer=elsewhere)
            targets.add(sent.get("Location"))
    targets.add(walker.send("organiser", "GET", "admin/login/", query=f"?{query}").url)
    for path in ("//elsewhere.invalid", "/\\elsewhere.invalid"):
        targets.add(walker.client.get("/", PATH_INFO=path).get("Location"))
    targets.discard(None)
    assert len(targets) > 10
    assert [each for each in targets if not re.match(r"/(?![/\\])", each)] == []


def test_the_routes_outside_django_keep_their_rules(stack):
    ids, tokens = stack.run(
        """
        from tests.security.planted import plant
        planted = plant()
        planted.ids, {name: person.token for name, person in planted.attendees.items()}
        """
    )
    patterns = [each.PATH for each in vars(asgi).values() if hasattr(each, "PATH")]
    paths = {"/" + route.format(**ids): allowed for route, allowed in OUTSIDE_DJANGO.items()}
    assert all(any(map(pattern.fullmatch, paths)) for pattern in patterns)
    tokens["stranger"] = "0" * 64
    carriers = [("Authorization", "Bearer "), ("Cookie", f"{COOKIE}=")]
    with stack.client(params={"cursor": 0}) as http:
        for path, method, caller, (name, lead) in product(paths, METHODS, tokens, carriers):
            status, text = _first_words(http, method, path, {name: lead + tokens[caller]})
            shown = {marker for marker in READERS if marker in text}
            if method == "GET" and caller in paths[path]:
                assert (status, "secret-announcement" in shown) == (200, True), (path, caller)
                assert all(caller in READERS[marker] for marker in shown), (path, caller)
            else:
                assert (status in (401, 403, 404, 405), shown) == (True, set()), (path, caller)


def _first_words(http, method, path, headers):
    """A stream has no end, so it is read up to the announcement, which was planted last."""
    with http.stream(method, path, headers=headers) as response:
        text = ""
        for piece in response.iter_text():
            text += piece
            if "secret-announcement" in text:
                break
        return response.status_code, text
