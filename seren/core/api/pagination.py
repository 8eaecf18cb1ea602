"""Lists come in pages: {count, next, previous, results}."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from seren.core.api.bodies import LARGEST_ID


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)
    offset = serializers.IntegerField(min_value=0, max_value=LARGEST_ID, default=0)


class Pages(LimitOffsetPagination):
    """DRF's, but a bad limit or offset is an error where DRF would ignore it."""

    def get_limit(self, request: Request) -> int:
        return _query(request)["limit"]

    def get_offset(self, request: Request) -> int:
        return _query(request)["offset"]

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": ["string", "null"], "format": "uri"}  # DRF's is in OpenAPI 3.0's dialect.
        parts = {"count": {"type": "integer"}, "next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(parts), "properties": parts}

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []  # The schema takes them from PageQuery, with their ranges.


def _query(request: Request) -> dict[str, int]:
    query = PageQuery(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return query.validated_data
