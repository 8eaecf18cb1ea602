"""The training and averaging rules, as plain torch functions. Plain data in and out."""
