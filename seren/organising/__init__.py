"""The organiser's side of Seren, in the Django admin."""
