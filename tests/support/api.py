"""Call the API as an app would. Every answer is checked against the OpenAPI schema."""

import json
from functools import cache, partialmethod

import jsonschema
from django.test import Client
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator


class Api:
    """`Api(attendee)` is signed in, and `Api(event=event)` a stranger.

    A path is below the event's, or below /api/v1 if it starts with a slash.
    """

    def __init__(self, attendee=None, *, event=None, token=None):
        self.event = event or (attendee and attendee.event)
        token = token or (attendee and attendee.token)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def call(self, method, path, body=None, *, key=None, **headers):
        path = path if path.startswith("/") else f"/events/{self.event.slug}/{path}"
        headers |= {} if key is None else {"Idempotency-Key": key}
        data = "" if body is None else json.dumps(body)
        url = f"/api/v1{path}"
        response = self.client.generic(method, url, data, "application/json", headers=headers)
        _check_against_schema(method, url.partition("?")[0], response)
        return response

    get = partialmethod(call, "GET")
    post = partialmethod(call, "POST")
    put = partialmethod(call, "PUT")
    patch = partialmethod(call, "PATCH")
    delete = partialmethod(call, "DELETE")


def refusal(response):
    """The status and the first error's code."""
    return response.status_code, response.json()["errors"][0]["code"]


@cache
def _schema():
    schema = SchemaGenerator().get_schema(public=True)
    # So that a field which a service gains must be documented too.
    for component in schema["components"]["schemas"].values():
        if "properties" in component:
            component["additionalProperties"] = False
    return schema


def _check_against_schema(method, url, response):
    shape = {"$ref": "#/components/schemas/Error"}
    if response.status_code < 400:
        names = {str(value): f"{{{name}}}" for name, value in resolve(url).kwargs.items()}
        template = "/".join(names.get(part, part) for part in url.split("/"))
        responses = _schema()["paths"][template][method.lower()]["responses"]
        content = responses[str(response.status_code)].get("content")
        if content is None:
            assert response.content == b""
            return
        if "application/json" not in content:
            assert response["Content-Type"].partition(";")[0] in content
            return
        shape = content["application/json"]["schema"]
    whole = {**shape, "components": _schema()["components"]}
    jsonschema.Draft202012Validator(whole).validate(response.json())
