"""Seren: conference match-making that keeps private interests on the phone."""
