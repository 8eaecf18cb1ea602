"""What the whole hall sees: the projector, and paper."""
