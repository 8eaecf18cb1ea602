"""Who is expected at an event: importing the list, and inviting those on it."""
