"""Events, their topics and their attendees."""
