"""The REST API's share of the settings."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "seren.core.api.authentication.BearerAuthentication",
        "seren.core.api.authentication.CookieAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["seren.core.api.bodies.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "seren.core.api.schema.Schema",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    "URL_FORMAT_OVERRIDE": None,
}
DRF_STANDARDIZED_ERRORS: dict[str, Any] = {
    "EXCEPTION_HANDLER_CLASS": "seren.core.api.errors.Handler"
}
REST_KNOX: dict[str, Any] = {"TOKEN_TTL": None}

_DESCRIPTION = """
Everything that an attendee can do. Private picks never go to this API: the device noises them, and
sends only a report.

**Live updates.** `GET /api/v1/events/{slug}/stream` takes the same token, and answers with
server-sent events for as long as it is open: `seat` (a Seat), `round` (a Round), `presence`
(a Presence), `timetable` (the state's `next_round` and `check_in_opens_at`), `message` (a Message),
`announcement` (an Announcement), `connection` (a Connection), `staff_action` (a StaffAction),
`reset` (fetch the state again) and `signed_out`. Start it with `?cursor=` from the state, and
resume it with `Last-Event-ID`. Or poll `GET /api/v1/events/{slug}/state`.

**Notifications.** Browsers can subscribe to web push. A native app keeps the stream open while it
is in front, and schedules a local notification for `next_round`.

**Suggestions.** Download the `bundle`, which is the same for everyone, and rank it on the device.
No request may depend on that ranking. A client without picks asks for `suggestions` instead.
"""
SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Seren",
    "DESCRIPTION": _DESCRIPTION,
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay beside their fields, so that two fields called "state" need no global names.
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
