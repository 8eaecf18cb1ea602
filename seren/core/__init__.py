"""What every other app stands on."""
