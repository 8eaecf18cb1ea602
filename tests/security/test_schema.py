"""Generated requests, valid and not, meet no server error and no answer outside the schema."""

from uuid import uuid4

import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
SEEDED = settings(
    max_examples=5,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def test_every_operation_keeps_to_the_schema(planted, request):
    for signal in (request_started, request_finished):  # It would end the test's transaction.
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    schema.app = get_wsgi_application()
    token, succeeded = planted.attendees["attendee"].token, set()

    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid4())}
    headers["Accept-Encoding"] = "identity"  # This transport does not unpack.

    def check(case):
        # Undone each time, so that signing out, erasing and rate limits spoil no later request.
        with transaction.atomic():
            response = case.call(headers=headers | {"Idempotency-Key": str(uuid4())})
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)
        if response.status_code < 300:
            succeeded.add(case.operation.label)

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        real = {each.name: planted.ids[each.name] for each in operation.path_parameters}
        valid = {"generation_mode": GenerationMode.POSITIVE, "headers": headers}
        strategies = [operation.as_strategy(**valid, path_parameters=real)]
        if real.keys() - {"slug"}:
            strategies += [
                operation.as_strategy(**valid, path_parameters={"slug": planted.event.slug})
            ]
        if len(operation.body) or len(operation.query):
            invalid = valid | {"generation_mode": GenerationMode.NEGATIVE}
            strategies += [operation.as_strategy(**invalid, path_parameters=real)]
        for strategy in strategies:
            SEEDED(given(strategy)(check))()
    assert len(succeeded) > 0.75 * len(operations)
