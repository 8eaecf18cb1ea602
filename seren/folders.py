"""Where Seren keeps what it writes. Usable before Django is set up."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent
IS_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").exists()
DATABASE_FILE = "seren.db"
BROKER_FILE = "broker.db"
SECRET_KEY_FILE = "secret-key"
PUBLIC_URL_FILE = "public-url"


def data_dir() -> Path:
    """Never relative to the working folder, so that a command finds the same data anywhere."""
    if chosen := os.environ.get("SEREN_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    if IS_CHECKOUT:
        return PACKAGE_DIR.parent / "data"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "seren"


def lasting_numba_cache() -> Path:
    """For processes whose data folder is thrown away."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "seren" / "numba"


def create(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key(folder: Path) -> str:
    """The installation's key, made on first use. Empty while there is no data folder."""
    if not folder.is_dir():
        return ""
    path = folder / SECRET_KEY_FILE
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def last_public_url(folder: Path) -> str:
    """The address of the latest `seren run`, so that other commands print the same links."""
    path = folder / PUBLIC_URL_FILE
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"
