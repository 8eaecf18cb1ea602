"""APFL (Deng et al. 2020): a personal model, used in a mixture with the shared one."""

from recsys.clicks.data import Arrays, mix
from seren.federation.strategies.plan import Learner

FIRST_ALPHA = 0.5
ALPHA_STEP = 0.1


class Apfl:
    """The mixture is α × personal + (1 - α) × shared. Neither α nor the personal model is sent."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.alpha = FIRST_ALPHA if learner.rows else 0.0
        self._personal = learner.start

    def step(self, shared: Arrays) -> None:
        """Trains the mixture, and moves the personal model by its part of that change."""
        self._learn_alpha(shared)
        mixture = mix(self._personal, shared, self.alpha)
        trained = self.learner.train(mixture)
        self._personal = {
            name: array + self.alpha * (trained[name] - mixture[name])
            for name, array in self._personal.items()
        }

    def finish(self, shared: Arrays) -> Arrays:
        self._learn_alpha(shared)
        return mix(self._personal, shared, self.alpha)

    def _learn_alpha(self, shared: Arrays) -> None:
        """Descends the held-out loss: the training loss would reward learning rows by heart."""
        nearby = [
            min(1.0, max(0.0, round(self.alpha + step, 6))) for step in (0, -ALPHA_STEP, ALPHA_STEP)
        ]
        losses = {a: self.learner.loss(mix(self._personal, shared, a)) for a in nearby}
        judged = {alpha: loss for alpha, loss in losses.items() if loss is not None}
        self.alpha = min(judged, key=judged.__getitem__, default=self.alpha)
