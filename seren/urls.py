from django.urls import include, path

from seren.organising.site import site

urlpatterns = [
    path("api/", include("seren.api_urls")),
    path("admin/", site.urls),
    path("", include("seren.people.pages.urls")),
]
