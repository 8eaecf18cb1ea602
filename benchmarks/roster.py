"""Time `import_roster` as a whole process, on a scratch SQLite database."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from seren.scratch import cut_off_real_services

SIZES = (10_000, 100_000)
HEADER = "Order code,Position ID,Status,Email,Product,Attendee name,Attendee email,Company\n"


def seren(*arguments: str) -> str:
    """Run a command, and say how long it took."""
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "seren", *arguments], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{cpu:.1f} s of CPU, {time.perf_counter() - started:.1f} s in all"


def main() -> None:
    cut_off_real_services()
    with TemporaryDirectory() as folder:
        os.environ["SEREN_DATA_DIR"] = folder
        seren("migrate")
        for size in SIZES:
            file = Path(folder, "roster.csv")
            rows = (
                f"O{n // 2},{n % 2 + 1},paid,b{n // 2}@example.org,Regular,"
                f"Zoë Müller {n},z{n}@example.org,Firm {n % 500}\n"
                for n in range(size)
            )
            file.write_text(HEADER + "".join(rows), "utf-8")
            seren("shell", "-c", f"Event.objects.create(name='Test', slug='e{size}')")
            for label in ("first import", "repeat"):
                timing = seren("import_roster", str(file), f"--event=e{size}")
                print(f"{size:,} rows, {label}: {timing}", flush=True)


if __name__ == "__main__":
    main()
