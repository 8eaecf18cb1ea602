"""What an organiser learns from an event, without learning about anyone."""
