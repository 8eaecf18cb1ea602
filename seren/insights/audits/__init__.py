"""What a table would reveal: the audit's page, and the gate that exports pass."""
