from django.http import HttpResponse

from seren.organising.pages import Route

ROUTES: list[Route] = [("insights/synthetic/", lambda request, event: HttpResponse(), "synthetic")]
