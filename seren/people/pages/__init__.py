"""The pages that attendees open in a browser."""
