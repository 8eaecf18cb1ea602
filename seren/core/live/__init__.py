"""Live updates, from the transaction that causes them to the phone."""
