"""Every request is read as UTF-8, whatever it says of itself."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def read_as_utf8(get_response: Handler) -> Handler:
    """Django would use any of Python's codecs, and some spell text that no database can store."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.encoding = "utf-8"
        return get_response(request)

    return middleware
