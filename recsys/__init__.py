"""Suggestions of people, talks and campaigns."""
