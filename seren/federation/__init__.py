"""Separate installations train models together, while every row stays at home."""
