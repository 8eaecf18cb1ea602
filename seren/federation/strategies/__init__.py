"""FedAvg, APFL and FedPer over any `plan.Learner`, with differential privacy. Plain data only.

`simulation.federate` shows a whole run. For the click model, `clicks` has the plan and the
learner. Only that module loads torch on import, and opacus is loaded when a ledger is used.
"""
