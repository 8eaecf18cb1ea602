"""Signing in and out, and what an account holds across events."""

from typing import Any

from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from seren.core.accounts import tokens
from seren.core.accounts.codes import new_personal_code
from seren.core.api.bodies import Body
from seren.core.api.views import Endpoint, PublicEndpoint
from seren.core.events.joining import sign_in

section = extend_schema(tags=["Account"])


class ShownNoticeSerializer(Body):
    shown_notice = serializers.CharField(
        max_length=64,
        required=False,
        help_text="The `id` of the event's `federation_notice`, if you displayed its text first.",
    )


class SignInSerializer(ShownNoticeSerializer):
    code = serializers.CharField(max_length=64, help_text="Personal, mailed or from an organiser.")


class SignedInSerializer(serializers.Serializer):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer TOKEN`.")
    personal_code = serializers.CharField(
        allow_null=True, help_text="For signing in on other devices. Only a new account gets one."
    )


class PersonalCodeSerializer(serializers.Serializer):
    personal_code = serializers.CharField()


class TokenSerializer(serializers.Serializer):
    id = serializers.CharField(source="token_key")
    created_at = serializers.DateTimeField(source="created")
    expires_at = serializers.DateTimeField(source="expiry")
    current = serializers.SerializerMethodField(help_text="Whether this request used it.")

    def get_current(self, token: AuthToken) -> bool:
        return token == self.context["current"]


@section
class SignIn(PublicEndpoint):
    @extend_schema(operation_id="sign_in", request=SignInSerializer, responses=SignedInSerializer)
    def post(self, request: Request) -> Response:
        """Exchange a code for a token. Send the token you have, to add an invitation to it."""
        body = self.read(SignInSerializer)
        signed_in = sign_in(body["code"], self.caller, self.address, body.get("shown_notice", ""))
        self.user = signed_in.user
        return Response(SignedInSerializer(signed_in).data)


@section
class SignOut(Endpoint):
    @extend_schema(operation_id="sign_out", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Revoke the token that this request carries."""
        token: AuthToken = request.auth
        tokens.revoke(self.user, token.token_key)
        response = Response(status=204)
        response.delete_cookie(tokens.COOKIE)
        return response


@section
class PersonalCode(Endpoint):
    guards_secrets = True

    @extend_schema(operation_id="new_code", request=None, responses=PersonalCodeSerializer)
    def post(self, request: Request) -> Response:
        """Draw a new personal code. The old one stops working; tokens stay valid."""
        return Response({"personal_code": new_personal_code(self.user)})


@section
class Tokens(Endpoint):
    @extend_schema(operation_id="list_tokens", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The devices that are signed in to this account, oldest first."""

        def describe(page: list[AuthToken]) -> Any:
            return TokenSerializer(page, many=True, context={"current": request.auth}).data

        return self.page(tokens.signed_in_devices(self.user), describe)


@section
class Token(Endpoint):
    @extend_schema(operation_id="revoke_token", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        """Sign a device out."""
        tokens.revoke(self.user, id)
        return Response(status=204)
