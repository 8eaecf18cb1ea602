"""Private reports: how they are drawn, budgeted, interpreted and released."""
