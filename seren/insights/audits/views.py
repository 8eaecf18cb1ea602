from django.http import HttpResponse

from seren.organising.pages import Route

ROUTES: list[Route] = [("insights/audit/", lambda request, event: HttpResponse(), "audit")]
