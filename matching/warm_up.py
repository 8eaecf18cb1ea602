"""Compiling the engine when a worker starts, so that the first round does not wait for it."""

from importlib import import_module

from matching.engine import solver
from matching.engine.learning import training


def warm_up() -> None:
    import_module("matching.seating")
    solver.warm_up()
    training.warm_up()
