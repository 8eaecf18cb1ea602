"""Local, central and federated click models side by side."""
