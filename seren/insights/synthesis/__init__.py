"""Models of a crowd, from which to draw people who do not exist. Plain data in and out."""
