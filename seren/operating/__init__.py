"""For the operator: backups, health, metrics and the check before an event."""
