"""Scoring and seating, on plain arrays and without Django.

Web processes import `problem`, `tables` and `violations`, which need only NumPy. This file
therefore imports nothing: `solver` loads numba, and `learning` loads scikit-learn.
"""
