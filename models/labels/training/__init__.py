"""Training the label reader. Only `sidestream train` imports this."""
