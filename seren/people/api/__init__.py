"""The endpoints that span the apps."""
