"""Filling in ratings, and finding communities. Plain data in and out."""
