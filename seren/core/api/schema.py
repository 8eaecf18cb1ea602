"""What the OpenAPI schema says of every endpoint: tokens, keys, pages and errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.permissions import SAFE_METHODS

from seren.core.accounts import tokens
from seren.core.api import idempotency
from seren.core.api.bodies import Body
from seren.core.api.errors import ErrorSerializer
from seren.core.api.pagination import PageQuery, Pages

_ERRORS = {
    "4XX": "Refused. `code` says why; nothing was changed.",
    "5XX": "The server failed. Try again, with the same Idempotency-Key.",
}


class Schema(AutoSchema):
    view: Any  # An Endpoint, which DRF has yet to import when it loads this class.

    def get_operation(self, *arguments: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*arguments)
        if operation:
            for status, meaning in _ERRORS.items():
                response = OpenApiResponse(ErrorSerializer, meaning)
                operation["responses"][status] = self._get_response_for_code(response, status)
        return operation

    def get_override_parameters(self) -> list[Any]:
        if self.method in SAFE_METHODS:
            return [PageQuery] if self._is_list_view() else []
        key = OpenApiParameter(
            idempotency.HEADER,
            location=OpenApiParameter.HEADER,
            required=self.view.needs_key,
            pattern=idempotency.key_pattern(self.view.guards_secrets),
            description="A random UUID for each write, and the same one for its retries.",
        )
        return [key]

    def _get_paginator(self) -> Pages:
        return Pages()

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        for field in schema.get("properties", {}).values():
            # "An address or blank" fails as oneOf wherever formats go unchecked: "" is then both.
            if "oneOf" in field:
                field["anyOf"] = field.pop("oneOf")
        if isinstance(serializer, Body) and direction == "request":
            schema["additionalProperties"] = False
        return schema


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "seren.core.api.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From joining or signing in."}


class CookieScheme(OpenApiAuthenticationExtension):
    target_class = "seren.core.api.authentication.CookieAuthentication"
    name = "cookie"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        description = "Set by Seren's own pages. Writes also need the X-CSRFToken header."
        return {"type": "apiKey", "in": "cookie", "name": tokens.COOKIE, "description": description}
