import json
import logging

from django.http import HttpResponse
from django.urls import include, path

from seren.logs import JsonFormatter


def broken(request, code):
    return HttpResponse(int(request.POST["message"]))


urlpatterns = [path("invitation/<code>/", broken), path("", include("seren.urls"))]


def test_an_errors_log_names_the_place_and_none_of_the_data(client, settings, caplog, db):
    settings.ROOT_URLCONF = __name__
    client.raise_request_exception = False
    with caplog.at_level(logging.ERROR):
        client.post("/invitation/SECRET1/?token=SECRET2", {"message": "SECRET3"})
    assert "SECRET1" in caplog.text
    assert "SECRET3" in caplog.text

    logged = JsonFormatter().format(caplog.records[0])
    line = json.loads(logged)
    assert (line["level"], line["status"], line["route"]) == ("ERROR", 500, "/invitation/<code>/")
    assert "in broken" in line["error"]
    assert line["error"].endswith("ValueError")
    assert "SECRET" not in logged
