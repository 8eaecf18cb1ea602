"""Give every failure the one shape: {type, errors: [{code, detail, attr}]}."""

from http import HTTPStatus

from django.core.exceptions import ValidationError
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _
from drf_standardized_errors.handler import ExceptionHandler
from rest_framework import exceptions, serializers
from rest_framework.fields import get_error_detail

from seren.core.errors import Refusal


class Handler(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if isinstance(exc, Refusal):
            error = exceptions.APIException(exc.message, exc.code)
            error.status_code = int(exc.status)
            return error
        if isinstance(exc, ValidationError):
            return exceptions.ValidationError(get_error_detail(exc))
        if isinstance(exc, OperationalError | InterfaceError):
            error = exceptions.APIException(_("Try again shortly."), "unavailable")
            error.status_code = int(HTTPStatus.SERVICE_UNAVAILABLE)
            return error
        return super().convert_known_exceptions(exc)


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Stable, for programs.")
    detail = serializers.CharField(help_text="For people.")
    attr = serializers.CharField(allow_null=True, help_text="The field at fault, if there is one.")


class ErrorSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["validation_error", "client_error", "server_error"])
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]
