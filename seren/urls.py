from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("seren.api_urls")),
    path("admin/", admin.site.urls),
    path("", include("seren.people.pages.urls")),
]
