"""The community map, and the bridges that it suggests."""
