from django.http import HttpResponse

from seren.organising.pages import Route

ROUTES: list[Route] = [
    ("insights/federation/", lambda request, event: HttpResponse(), "federation")
]
