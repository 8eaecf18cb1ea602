"""Passing what running campaigns have in common on to campaigns that have yet to run.

Held-out people see the same campaigns as the rest, so training cannot tell a campaign's own appeal
from that of its topics, and gives nearly all of it to the campaign. A draft would inherit nothing.
"""

import numpy as np
from sklearn.linear_model import RidgeCV

from recsys.clicks.data import NOTHING, Arrays, Clicks
from recsys.clicks.dlrm import Batch
from recsys.clicks.encoding import CAMPAIGN_FACTS

FEWEST_CAMPAIGNS = 3
"""With fewer, leaving one out says nothing about a campaign that has yet to run."""
PENALTIES = np.logspace(3, -1, 9)
"""Leaving out one campaign at a time picks among them, so that little luck is passed on."""


def share_appeal(weights: Arrays, training: Clicks) -> Arrays:
    """Moves the part of each campaign's appeal that its topics and form explain to their weights.

    The chances of the campaigns that have an appeal of their own stay as they are.
    """
    known = training[training.categories["campaign"][:, 0] != NOTHING]
    ids, first_rows = np.unique(known.categories["campaign"], return_index=True)
    if len(ids) < FEWEST_CAMPAIGNS:
        return weights
    campaigns = known[first_rows]
    held, strengths = (part.numpy() for part in Batch.of(campaigns).fields["topics"])
    topics = np.zeros((len(ids), len(weights["direct.field.topics"])))
    np.add.at(topics, (np.arange(len(ids))[:, None], held), strengths)
    traits = np.column_stack([topics, campaigns.numbers[:, CAMPAIGN_FACTS]])
    ridge = RidgeCV(PENALTIES).fit(traits, weights["local.campaign"][ids])

    shared = {name: array.copy() for name, array in weights.items()}
    shared["local.campaign"][ids] -= ridge.predict(traits)
    shared["direct.bias"] += ridge.intercept_
    shared["direct.field.topics"] += ridge.coef_[: topics.shape[1]]
    shared["direct.numbers"][CAMPAIGN_FACTS] += ridge.coef_[topics.shape[1] :]
    return shared
