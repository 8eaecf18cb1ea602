"""Topics and items in one hyperbolic space. Plain data in and out; see docs/recommender.md.

Web processes may import `data`, `geometry`, `tree` and `layout`, which need no torch.
"""
