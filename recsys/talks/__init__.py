"""An event's talks: importing and editing them, and proposing their topics."""
