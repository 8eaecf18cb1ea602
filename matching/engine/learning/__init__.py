"""Learning who will enjoy whom. Only `evidence` and `model` are light enough for web processes."""
