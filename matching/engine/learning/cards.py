"""What the regressor may read from public cards and private sliders.

A term multiplies one trait of the rater by one trait of a table-mate, which keeps a rating a sum
over pairs. Traits go by name, so a model outlives changes to the roles.
"""

from itertools import product

import numpy as np

from matching.engine.learning.evidence import Evidence, Floats

Term = tuple[str, str]
Traits = dict[str, Floats]

ANYONE = "anyone"
_MOST_ROLES = 12
_FEWEST_HOLDERS = 3


def read_traits(evidence: Evidence) -> Traits:
    traits: Traits = {ANYONE: np.ones(evidence.size)}
    flags = {"newcomer": evidence.newcomers}
    holders = np.bincount(evidence.roles + 1, minlength=len(evidence.role_names) + 1)[1:]
    for role in np.argsort(-holders, kind="stable")[:_MOST_ROLES]:
        if holders[role] >= _FEWEST_HOLDERS:
            flags[f"role {evidence.role_names[role]}"] = evidence.roles == role
    for name, flag in flags.items():
        traits[f"is {name}"], traits[f"not {name}"] = flag * 1.0, ~flag * 1.0
    for question, answers in enumerate(evidence.sliders.T):
        traits[f"slider {question}"] = answers - answers.mean()
    return traits


def candidate_terms(traits: Traits) -> list[Term]:
    flags = [name for name in traits if name.startswith("is ")]
    sliders = [name for name in traits if name.startswith("slider ")]
    return [
        *((name, ANYONE) for name in flags + sliders),
        *((ANYONE, name) for name in flags + sliders),
        *((name.replace("is", "not", 1), name) for name in flags),
        *((name, name.replace("is", "not", 1)) for name in flags),
        *product(flags, flags),
        *product(sliders, sliders),
    ]


def term_factors(traits: Traits, terms: list[Term]) -> tuple[Floats, Floats]:
    """(people, terms) for raters and for mates. A trait that has gone counts as zero."""
    factors = np.zeros((2, len(traits[ANYONE]), len(terms)), np.float32)
    for column, term in enumerate(terms):
        for side, name in enumerate(term):
            factors[side, :, column] = traits.get(name, 0)
    return factors[0], factors[1]
