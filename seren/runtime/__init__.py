"""The processes behind `seren run`: the supervisor and its children."""
