"""Accounts, their tokens and their sign-in codes."""
