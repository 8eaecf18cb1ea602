"""The live console: panels that keep themselves up to date, and the buttons on them."""
