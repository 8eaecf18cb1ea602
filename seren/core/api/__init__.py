"""What every endpoint stands on, and the endpoints of accounts and events."""
