"""The endpoint for the closing question."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from matching.api import section
from seren.core.api.bodies import Body
from seren.core.api.views import AttendeeEndpoint
from seren.insights.closing import answer_closing_question, describe_closing_question
from seren.insights.models import ClosingAnswer


class ClosingAnswerSerializer(Body):
    answer = serializers.ChoiceField(ClosingAnswer.Answer.values)


class ClosingQuestionSerializer(serializers.Serializer):
    question = serializers.CharField()
    answer = serializers.ChoiceField(ClosingAnswer.Answer.values, allow_null=True)


@section
class ClosingQuestion(AttendeeEndpoint):
    @extend_schema(operation_id="get_closing_question", responses=ClosingQuestionSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The question to ask when someone leaves or the event ends, and their answer."""
        return Response(describe_closing_question(self.attendee))

    @extend_schema(
        operation_id="answer_closing_question",
        request=ClosingAnswerSerializer,
        responses=ClosingQuestionSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        """Answer it, after at least one meeting. Organisers see only shares of ten or more."""
        answer_closing_question(self.attendee, self.read(ClosingAnswerSerializer)["answer"])
        return Response(describe_closing_question(self.attendee))
