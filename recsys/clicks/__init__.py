"""The click model: a DLRM. Plain data in and out.

`data`, `encoding` and `scores` load no torch. A worker does:

    training, held_out = encode(areas, people, campaigns, shown, clicked).split()
    weights = fit(initial_weights(training.features), training, held_out)
    is_usable = beats_base_rate(predict(weights, held_out), held_out)
"""
