"""The shared test vectors. Rewrite them with: python -m tests.privacy.device.vectors"""

import json
from pathlib import Path
from random import Random

from privacy.device.guessing import guess_rates
from privacy.device.mechanism import vector_mechanism
from privacy.device.reports import decode, draw_sliders, draw_topics
from privacy.device.topic_line import TopicLine, topic_mechanism

PATH = Path(__file__).resolve().parents[3] / "docs" / "device-vectors.json"
HUNDREDTHS = (10, 29, 100, 200, 333, 400, 800, 2000)


class RecordingRandom(Random):
    """Notes each [bound, result], so that another language can replay a draw."""

    def __init__(self, seed):
        super().__init__(seed)
        self.stream = []

    def randrange(self, bound):
        self.stream.append([bound, super().randrange(bound)])
        return self.stream[-1][1]


def describe(mechanism):
    names = ("points", "width", "high", "bins", "total")
    return {name: getattr(mechanism, name) for name in names}


def topic_draws():
    cases = [(1, 1, 0), (2, 0, 0), (22, 0, 0), (22, 2, 2), (22, 4, 1), (59, 5, 0), (198, 7, 1)]
    cases += [(22, count, 0) for count in range(1, 9)]
    for seed, (leaves, picked, pins) in enumerate(cases * 2):
        chooser, rng = Random(seed), RecordingRandom(seed)
        line = {"version": seed + 1, "topics": chooser.sample(range(1, 1000), leaves)}
        picks, epsilon = chooser.sample(line["topics"], picked), chooser.choice(HUNDREDTHS) / 100
        report = draw_topics(picks, picks[:pins], TopicLine.from_json(line), epsilon, rng)
        given = {"picks": picks, "pinned": picks[:pins], "line": line, "epsilon": epsilon}
        yield given | {"random": rng.stream, "report": report.to_json()}


def slider_draws():
    vectors = [[-1], [1], [0, 0.1], [0.3, -0.7, 1], [-1, -0.999, -1 / 3, 0, 1e-9, 0.5, 0.9, 1]]
    cases = [(values, epsilon) for values in vectors for epsilon in (0.1, 2, 4.99, 5, 8)]
    for seed, (values, epsilon) in enumerate(cases):
        rng = RecordingRandom(seed)
        report = draw_sliders(values, 3, epsilon, rng)
        given = {"values": values, "version": 3, "epsilon": epsilon, "random": rng.stream}
        yield given | {"report": report.to_json(), "decoded": decode(report, len(values))}


def build():
    return {
        "vector_tables": [
            {"hundredths": e, "k": k, "table": describe(vector_mechanism(e, k))}
            for e, k in [*((e, 1) for e in HUNDREDTHS), (500, 2), (749, 2), (800, 3)]
        ],
        "topic_tables": [
            {"hundredths": e, "leaves": leaves, "table": describe(topic_mechanism(e, leaves))}
            for e in HUNDREDTHS
            for leaves in (1, 2, 22, 59, 198, 2000)
        ],
        "topic_draws": list(topic_draws()),
        "slider_draws": list(slider_draws()),
        "guess_rates": [
            {
                "leaves": leaves,
                "epsilon": e,
                "picks": picks,
                "rates": [*guess_rates(leaves, e, picks)],
            }
            for leaves, picks in ((1, 1), (22, 1), (22, 3), (198, 8))
            for e in (0.1, 4, 8)
        ],
    }


if __name__ == "__main__":
    # One case a line keeps the file readable and its diffs small.
    sections = (
        f'"{name}": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]"
        for name, cases in build().items()
    )
    PATH.write_text("{\n" + ",\n".join(sections) + "\n}\n")
