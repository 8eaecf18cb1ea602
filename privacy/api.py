"""The endpoints for reports and the budget."""

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from privacy.device.reports import KINDS, MIN_EPSILON, SLIDERS, TOPICS
from privacy.reports import describe_privacy, receive_report
from seren.core.api import idempotency
from seren.core.api.bodies import Body
from seren.core.api.views import AttendeeEndpoint

section = extend_schema(tags=["Privacy"])


class ReportSerializer(Body):
    """Drawn on the device, as docs/device-spec.md specifies."""

    kind = serializers.ChoiceField([TOPICS, SLIDERS])
    mechanism = serializers.IntegerField(min_value=1)
    line = serializers.IntegerField(min_value=1, help_text="The topic line's or sliders' version.")
    epsilon = serializers.FloatField(min_value=MIN_EPSILON)
    k = serializers.IntegerField(min_value=1)
    slots = serializers.ListField(child=serializers.IntegerField(min_value=0), min_length=1)
    bins = serializers.ListField(child=serializers.IntegerField(min_value=0), min_length=1)


@extend_schema_field(ReportSerializer)
class ReportField(serializers.JSONField):
    """Passes a report on as it came, for the device's own code to check."""


class SubmissionSerializer(Body):
    report = ReportField()
    replace = serializers.BooleanField(
        default=False, help_text="True only if the attendee, shown their total, asked for another."
    )


class QuestionSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    low = serializers.FloatField()
    high = serializers.FloatField()


class SlidersSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    questions = QuestionSerializer(many=True)


class PrivacySerializer(serializers.Serializer):
    topic_epsilon = serializers.FloatField(help_text="The most that one topics report may spend.")
    slider_epsilon = serializers.FloatField()
    sliders = SlidersSerializer(allow_null=True)
    spent = serializers.FloatField(help_text="The total of all your reports at this event.")
    kinds = serializers.ListField(
        child=serializers.ChoiceField(KINDS), help_text="The reports that the server holds."
    )


@section
class Privacy(AttendeeEndpoint):
    @extend_schema(operation_id="get_privacy", responses=PrivacySerializer)
    def get(self, request: Request, slug: str) -> Response:
        """What a device needs to know before it draws a report."""
        return Response(describe_privacy(self.attendee))


@section
class Reports(AttendeeEndpoint):
    needs_key = True

    @extend_schema(
        operation_id="send_report", request=SubmissionSerializer, responses={201: PrivacySerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Send a noised report, with its id in the device's ledger as the Idempotency-Key."""
        body, key = self.read(SubmissionSerializer), request.headers[idempotency.HEADER]
        receive_report(self.attendee, body["report"], key, replace=body["replace"])
        return Response(describe_privacy(self.attendee), 201)

    def repeated_part(self) -> object:
        # A ledger keeps the report and its id for a retry, but not why it was sent.
        return self.read(SubmissionSerializer)["report"]
