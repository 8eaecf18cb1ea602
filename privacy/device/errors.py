"""What the device refuses. No message quotes a pick or an answer, since errors end up in logs."""


class ReportError(ValueError):
    """A report, or what it was to be drawn from, is malformed or out of range."""


class BudgetError(ReportError):
    """Another report would take the event's total ε above the cap."""


class StorageError(RuntimeError):
    """The ledger cannot be read or saved, so no report may be drawn."""
