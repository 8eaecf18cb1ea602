"""Every test process has its own data folder, an in-memory broker and no mail server."""

import atexit
import os
import shutil
import tempfile

from seren import folders
from tests.support.chance import SEED
from tests.support.services import ON_SERVICES, shared_postgres

_folder = tempfile.mkdtemp(prefix="seren-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in list(os.environ):
    if _name.startswith(("SEREN_", "EMAIL_", "CELERY_", "DATABASE_URL", "REDIS_URL")):
        del os.environ[_name]
os.environ["SEREN_DATA_DIR"] = _folder
os.environ.setdefault("NUMBA_CACHE_DIR", str(folders.lasting_numba_cache()))
if ON_SERVICES:
    os.environ["DATABASE_URL"] = shared_postgres().url

from seren.settings import *  # noqa: E402, F403
from seren.settings import DATA_DIR, DATABASES  # noqa: E402

SECRET_KEY = f"It decides who is held out, so it follows the seed, which is {SEED}."
BROKER_URL = "memory://localhost/"
if ON_SERVICES:
    del os.environ["DATABASE_URL"]  # Or every process that a test starts would share it.
else:
    # A file, so that threads lock and wait as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.db")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
(DATA_DIR / "static").mkdir()
