"""Settings, from the environment. docs/operator.md lists the variables."""

import os
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from seren import folders
from seren.api_settings import (  # noqa: F401
    DRF_STANDARDIZED_ERRORS,
    REST_FRAMEWORK,
    REST_KNOX,
    SPECTACULAR_SETTINGS,
)

env = os.environ.get

# The installation

DEBUG = env("SEREN_DEBUG") == "1"
IS_SCRATCH = env("SEREN_MODE") == "scratch"
IS_DEMO = env("SEREN_MODE") == "demo"
DATA_DIR = folders.data_dir()
SECRET_KEY = env("SEREN_SECRET_KEY") or folders.secret_key(DATA_DIR)
PUBLIC_URL = (env("SEREN_PUBLIC_URL") or folders.last_public_url(DATA_DIR)).rstrip("/")
os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "numba"))

INSTALLED_APPS = [
    "seren.rehearsal",
    "seren.roster",
    "seren.organising",
    "seren.operating",
    "seren.people",
    "seren.federation",
    "seren.insights",
    "seren.chat",
    "recsys",
    "matching",
    "privacy",
    "seren.core",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "drf_standardized_errors",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "seren.operating.metrics.time_requests",
    "seren.core.utf8.read_as_utf8",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "seren.urls"
WSGI_APPLICATION = "seren.wsgi.application"
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

# Database and broker

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(url)
    if (url := env("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / folders.DATABASE_FILE}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=16000000;"
        "PRAGMA secure_delete=ON;"  # What is erased must not linger in free pages.
        # seren.core.jobs.checkpoints says why no connection may checkpoint by itself.
        + ("PRAGMA synchronous=OFF" if IS_SCRATCH else "PRAGMA wal_autocheckpoint=0"),
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)

REDIS_URL = env("REDIS_URL", "")
BROKER_URL = (
    "memory://localhost/"
    if IS_SCRATCH
    else REDIS_URL or f"sqlite:///{DATA_DIR / folders.BROKER_FILE}"
)
JOB_LEASE_SECONDS = float(env("SEREN_JOB_LEASE_SECONDS", 10))

# Mail. Without a host, Seren sends none.

EMAIL_HOST = env("EMAIL_HOST", "")
EMAIL_PORT = int(env("EMAIL_PORT", 587))
EMAIL_HOST_USER = env("EMAIL_HOST_USER", "")
EMAIL_HOST_PASSWORD = env("EMAIL_HOST_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and env("EMAIL_USE_TLS") != "0"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env("DEFAULT_FROM_EMAIL", f"seren@{urlsplit(PUBLIC_URL).hostname}")
if not EMAIL_HOST:
    EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"

# Web push. A browser names its own push service, so only these origins are ever called.

PUSH_SERVICES = env(
    "SEREN_PUSH_SERVICES",
    "https://fcm.googleapis.com https://jmt17.google.com https://*.push.services.mozilla.com "
    "https://*.push.apple.com https://*.notify.windows.com",
).split()

# Pages and static files

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [
            (folders.PACKAGE_DIR.parent if folders.IS_CHECKOUT else folders.PACKAGE_DIR)
            / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [("device", folders.PACKAGE_DIR.parent / "privacy" / "device" / "js")]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    # No hashed names: the ES modules import each other by relative URL.
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}

# Security

AUTH_USER_MODEL = "core.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
ALLOWED_HOSTS = [
    urlsplit(PUBLIC_URL).netloc.removesuffix(f":{urlsplit(PUBLIC_URL).port}"),
    "127.0.0.1",
    "localhost",
    "[::1]",
    *env("SEREN_EXTRA_HOSTS", "").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
IS_HTTPS = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]  # Monitors ask behind the proxy.
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if IS_HTTPS else 0
# HSTS for subdomains and preloading would bind hosts that are not Seren's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

MAX_BODY_BYTES = 256 * 1024
MAX_ADMIN_BODY_BYTES = 20 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_ADMIN_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 5

METRICS_TOKEN = env("SEREN_METRICS_TOKEN", "")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "logging.Formatter" if DEBUG else "seren.logs.JsonFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
