"""Log lines, one JSON object each, that hold no tokens, codes, reports or chat."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

# Their messages describe the program or the machine. Others may quote what somebody sent.
TELLING_ERRORS = {
    "AttributeError",
    "ConnectionError",
    "ImportError",
    "ImproperlyConfigured",
    "MemoryError",
    "ModuleNotFoundError",
    "NameError",
    "OperationalError",
    "OSError",
    "PermissionError",
    "TemplateDoesNotExist",
    "TemplateSyntaxError",
    "TypeError",
}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
        }
        if request := getattr(record, "request", None):
            # Django's message names the path, which may hold a code. Its pattern holds none.
            match = getattr(request, "resolver_match", None)
            line["route"] = f"/{match.route}" if match else None
            line["status"] = getattr(record, "status_code", None)
        else:
            line["message"] = record.getMessage()
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return json.dumps(line)

    def formatException(self, ei: Any) -> str:
        lines: list[str] = []
        error, seen = ei[1], set()
        while error and id(error) not in seen:
            seen.add(id(error))
            name = type(error).__name__
            summary = f"{name}: {error}\n" if name in TELLING_ERRORS else f"{name}\n"
            lines[:0] = ["Traceback:\n", *traceback.format_tb(error.__traceback__), summary]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
