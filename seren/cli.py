"""The `seren` command and manage.py: `run`, `demo`, and Django's management commands."""

import os
import sys

from django.core.management import execute_from_command_line

from seren import folders
from seren.runtime import start
from seren.scratch import rerun_in_scratch

INTRODUCTION = """\
seren run     Start Seren: the web server and its workers.
seren demo    The same with a simulated event, in a data folder of its own.

Add --help to either for its options. Every other command is Django's:"""
SCRATCH_COMMANDS = {"rehearse"}
COMMANDS_WITHOUT_DATA = {
    "audit_table",
    "check",
    "compilemessages",
    "coordinate",
    "diffsettings",
    "findstatic",
    "help",
    "makemessages",
    "makemigrations",
    "shell",
    "spectacular",
    "version",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seren.settings")
    arguments = sys.argv[1:]
    command = arguments[0] if arguments else "help"
    only_asks = bool({"-h", "--help", "--version"} & set(arguments))
    if command in {"run", "demo"}:
        sys.exit(start.main(command, arguments[1:]))
    if (command == "help" and len(arguments) < 2) or command in {"-h", "--help"}:
        print(INTRODUCTION)
    if command in SCRATCH_COMMANDS and not only_asks:
        if os.environ.get("SEREN_MODE") != "scratch":
            sys.exit(rerun_in_scratch(arguments))
        execute_from_command_line(["seren", "migrate", "--verbosity=0", "--skip-checks"])
    elif command in {"migrate", "restore"} and not only_asks:
        folders.create(folders.data_dir())
    elif command not in COMMANDS_WITHOUT_DATA and not only_asks and "--preview" not in arguments:
        require_data()
    execute_from_command_line(["seren", *arguments])


def require_data() -> None:
    folder = folders.data_dir()
    if not os.environ.get("DATABASE_URL") and not (folder / folders.DATABASE_FILE).exists():
        sys.exit(
            f"Seren has not been set up in {folder}. Start it once with `seren run` (`make run`), "
            "or set SEREN_DATA_DIR to the folder that holds your data. `seren help` lists commands."
        )
