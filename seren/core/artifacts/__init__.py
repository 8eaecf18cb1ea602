"""Versions of trained models, of every kind."""
