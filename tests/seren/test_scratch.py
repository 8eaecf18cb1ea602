import json
import subprocess
import sys
from pathlib import Path

from tests.support.stack import environment

SHOW_SETTINGS = """
import json, os
from django.conf import settings as s
database = str(s.DATABASES["default"]["NAME"])
print(json.dumps([database, s.IS_SCRATCH, s.BROKER_URL, s.REDIS_URL, s.EMAIL_HOST]))
"""


def test_a_scratch_run_touches_nothing_real_and_leaves_nothing(tmp_path):
    real = environment(
        tmp_path / "real",
        DATABASE_URL=f"sqlite:///{tmp_path}/real.db",
        REDIS_URL=f"unix://{tmp_path}/redis",
        EMAIL_HOST="mail.invalid",
    )
    arguments = ["shell", "-v0", "-c", SHOW_SETTINGS]
    code = f"from seren.scratch import rerun_in_scratch; rerun_in_scratch({arguments!r})"
    database, *others = json.loads(subprocess.check_output([sys.executable, "-c", code], env=real))
    assert others == [True, "memory://localhost/", "", ""]
    assert "seren-scratch-" in database
    assert not Path(database).parent.exists()
    assert list(tmp_path.iterdir()) == []
