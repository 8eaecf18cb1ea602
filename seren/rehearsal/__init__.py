"""Simulated attendees, for rehearsals and the demo."""
