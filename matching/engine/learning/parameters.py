"""A model's contents. None of them depends on the topic tree."""

from dataclasses import asdict, dataclass, field

from matching.engine.learning.model import Model
from matching.engine.learning.regressor import Regressor
from matching.engine.learning.response import Response
from privacy.inference.crowd import Habits

_ARRAYS = "weights", "blend"


@dataclass(frozen=True)
class Parameters:
    habits: Habits = field(default_factory=Habits)
    response: Response = field(default_factory=Response)
    regressor: Regressor = field(default_factory=Regressor)

    @classmethod
    def of(cls, model: Model | None) -> "Parameters":
        if model is None:
            return cls()
        regressor = model.settings["regressor"] | {name: model.arrays[name] for name in _ARRAYS}
        regressor["terms"] = [tuple(term) for term in regressor["terms"]]
        return cls(
            Habits(model.settings["breadth"], model.arrays["draws"]),
            Response(**model.settings["response"]),
            Regressor(**regressor),
        )

    def to_model(self) -> Model:
        regressor = asdict(self.regressor)
        arrays = {"draws": self.habits.draws} | {name: regressor.pop(name) for name in _ARRAYS}
        settings = {"breadth": self.habits.breadth, "response": asdict(self.response)}
        return Model(arrays, {**settings, "regressor": regressor})
