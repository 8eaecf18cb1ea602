"""Request bodies: JSON with exactly the fields and types that the schema names."""

import json
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ParseError, ValidationError
from rest_framework.parsers import JSONParser
from rest_framework.settings import api_settings

LARGEST_ID = 2**53 - 1


class Parser(JSONParser):
    def parse(self, *arguments: Any, **options: Any) -> Any:
        try:
            data = super().parse(*arguments, **options)
            json.dumps(data, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ParseError(_("This JSON holds half of a surrogate pair.")) from None
        except RecursionError:
            raise ParseError(_("This JSON is nested too deeply.")) from None
        return data


class Body(serializers.Serializer):
    """The base of every request's serializer."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            fields = {name: field for name, field in self.fields.items() if not field.read_only}
            if data.keys() - fields.keys():
                # Repeats neither name nor value: a careless client may have sent private picks.
                message = _("Unknown field. Send only: %s.") % ", ".join(fields)
                problem = ErrorDetail(message, "unknown_field")
                raise ValidationError({api_settings.NON_FIELD_ERRORS_KEY: [problem]})
            if wrong := [name for name in data if not _has_type(fields[name], data[name])]:
                problem = ErrorDetail(_("This has the wrong JSON type."), "wrong_type")
                raise ValidationError({name: [problem] for name in wrong})
        return super().to_internal_value(data)


def id_list(most: int, **options: Any) -> serializers.ListField:
    child = serializers.IntegerField(min_value=1, max_value=LARGEST_ID)
    return serializers.ListField(child=child, max_length=most, required=False, **options)


def _has_type(field: serializers.Field, value: object) -> bool:
    """DRF alone would read "no" as false, and 7 as someone's name."""
    match field:
        case _ if value is None:
            return field.allow_null
        case serializers.ListField():
            return isinstance(value, list) and all(_has_type(field.child, item) for item in value)
        case serializers.BooleanField():
            return isinstance(value, bool)
        case serializers.IntegerField() | serializers.FloatField():
            return type(value) in (int, float)
        case serializers.CharField() | serializers.ChoiceField():
            return isinstance(value, str)
    return True
