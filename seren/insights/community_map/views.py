from django.http import HttpResponse

from seren.organising.pages import Route

ROUTES: list[Route] = [
    ("insights/communities/", lambda request, event: HttpResponse(), "communities")
]
