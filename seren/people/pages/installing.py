"""What makes the pages an installable app: a manifest for each event, and one service worker."""

import hashlib
import json
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import get_template, render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache

from seren.core.events.access import access_event
from seren.people.pages.page import page

_PAPER = "#faf7f2"


@page
def manifest(request: HttpRequest, slug: str) -> HttpResponse:
    icons = [
        {"src": static(f"people/icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        "name": access_event(slug).name,
        "start_url": reverse("people:event", args=[slug]),
        "scope": reverse("people:index"),
        "display": "standalone",
        "background_color": _PAPER,
        "theme_color": _PAPER,
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_worker_script(), content_type="text/javascript")


@cache
def _worker_script() -> str:
    """It names a digest of all that it keeps, so browsers replace it when any of that changes."""
    folder = Path(str(finders.find("people/seren.css"))).parent
    names = ["people/seren.css", "people/star.svg", "people/icon-192.png", "device/device.js"]
    names += sorted(f"people/js/{script.name}" for script in folder.glob("js/*.js"))
    templates = Path(get_template("people/home.html").origin.name).parent  # type: ignore[attr-defined]
    sources = [Path(str(finders.find(name))) for name in names]
    sources += [templates.parent / "base.html", *sorted(templates.rglob("*.html"))]
    release = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    files = json.dumps([static(name) for name in names])
    return render_to_string("people/worker.js", {"release": release, "files": files})
