"""Send any request as any caller, see what it wrote, and undo it."""

import re
from http.cookies import SimpleCookie

from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver

from seren.core.accounts.tokens import COOKIE
from seren.core.models import User
from tests.security.planted import PROJECTOR_KEY
from tests.support.factories import make_event, make_organiser

WRITES = ("POST", "PUT", "PATCH", "DELETE")
_PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
_WRITTEN_TABLE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        text = _PARAMETER.sub(lambda name: f"{{{name[1] or name[2]}}}", str(each.pattern))
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + text.strip("^$"))
        else:
            yield prefix + text.strip("^$")


def insider(route):
    """A caller whom the route lets in, if it is an attendee's or the admin's."""
    if route.startswith("admin/"):
        return "operator" if "core/user/" in route else "organiser"
    return "attendee"


class Walker:
    def __init__(self, planted):
        self.ids = planted.ids | {"app_label": "core", "url": "nothing/", "content_type_id": 1}
        self.client = Client(raise_request_exception=False)
        self.tokens = {name: person.token for name, person in planted.attendees.items()}
        self.cookies = {name: {COOKIE: token} for name, token in self.tokens.items()}
        self.tokens |= {"projector": PROJECTOR_KEY, "monitor": settings.METRICS_TOKEN}
        rival = make_organiser()
        make_event(rival)
        staff = {
            "organiser": planted.event.organisers.get(),
            "other organiser": rival,
            "operator": User.objects.create_superuser("operator"),
        }
        for name, user in staff.items():
            browser = Client()
            browser.force_login(user)
            self.cookies[name] = browser.cookies

    def url(self, route):
        if route.startswith("admin/core/user/"):
            return "/" + re.sub(r"\{\w+\}", str(self.ids["user_id"]), route)
        if "wishes/" in route:  # They are for people in the directory.
            route = route.replace("{person}", "{other_id}")
        return "/" + route.format(**self.ids)

    def send(self, caller, method, route, body="", kind=None, query="", **headers):
        """The response, with the tables that were written to as `wrote`."""
        self.client.cookies = SimpleCookie(self.cookies.get(caller, {}))
        if caller in self.tokens and route.startswith(("api/", "projector/", "metrics")):
            headers.setdefault("Authorization", f"Bearer {self.tokens[caller]}")
        form = "application/x-www-form-urlencoded"
        kind = kind or ("application/json" if route.startswith("api/") else form)
        wrote = set()

        def watch(execute, sql, values, many, context):
            result, table = execute(sql, values, many, context), _WRITTEN_TABLE.match(sql)
            if table and ("INSERT" in table[0] or context["cursor"].rowcount):
                wrote.add(table[1])
            return result

        with transaction.atomic(), connection.execute_wrapper(watch):
            url = self.url(route) + query
            response = self.client.generic(method, url, body, kind, headers=headers)
            response.body = response.getvalue()  # A stream can be read only once.
            transaction.set_rollback(True)
        response.wrote = wrote - {"core_ratecount"}  # A refused try counts too.
        return response
