"""The ways in which a service says no. Pages show the message; the API adds the code."""

from http import HTTPStatus


class Refusal(Exception):
    status = HTTPStatus.BAD_REQUEST

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class NotFound(Refusal):
    """Also covers what exists but belongs to someone else, so that ids reveal nothing."""

    status = HTTPStatus.NOT_FOUND


class NotAllowed(Refusal):
    status = HTTPStatus.FORBIDDEN


class Conflict(Refusal):
    """The request is well formed, but does not fit the present state."""

    status = HTTPStatus.CONFLICT


class TooMany(Refusal):
    status = HTTPStatus.TOO_MANY_REQUESTS
