"""Settings, from the environment. docs/operator.md lists the variables."""

import os
from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(os.environ.get("SEREN_DATA_DIR", "data")).resolve()
PUBLIC_URL = os.environ.get("SEREN_PUBLIC_URL", "http://127.0.0.1:8000").rstrip("/")
SECRET_KEY = os.environ["SEREN_SECRET_KEY"]
EMAIL_HOST = os.environ.get("EMAIL_HOST", "")

INSTALLED_APPS = [
    "seren.rehearsal",
    "seren.people",
    "matching",
    "privacy",
    "seren.core",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "knox",
]
AUTH_USER_MODEL = "core.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "seren.db"}}
SILENCED_SYSTEM_CHECKS = ["admin.E403", "admin.E408", "admin.E409", "admin.E410"]
STATIC_URL = "/static/"
TIME_ZONE = "UTC"
