"""What a table, or only its description, would reveal. Plain data in and out."""

from privacy.audit.auditing import audit, audit_file
from privacy.audit.findings import Audit, safe_schema

__all__ = ["Audit", "audit", "audit_file", "safe_schema"]
