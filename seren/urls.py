from django.urls import include, path

from seren.organising.display import projector
from seren.organising.site import site

urlpatterns = [
    path("api/", include("seren.api_urls")),
    path("admin/", site.urls),
    path("projector/", include(projector.urlpatterns)),
    path("", include("seren.operating.health")),
    path("", include("seren.people.pages.urls")),
]
