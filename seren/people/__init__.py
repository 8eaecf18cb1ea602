"""An attendee's own pages, and the actions on a person that span the apps."""
