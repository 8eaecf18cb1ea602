import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.faults.hall import Hall
from tests.support import services


@pytest.fixture(scope="module")
def disk():
    """A small file system of its own where one may be mounted, and otherwise a plain folder."""
    with tempfile.TemporaryDirectory(prefix="seren-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], check=False)
        try:
            yield Path(folder)
        finally:
            if Path(folder).is_mount():
                subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def running_stack(disk):
    """Apart from the one that other tests share, which must not suffer what happens here."""
    with services.running(disk, disk, DJANGO_SETTINGS_MODULE="tests.faults.settings") as stack:
        yield stack


@pytest.fixture
def hall(stack):
    hall = Hall(stack)
    yield hall
    hall.go_home()
