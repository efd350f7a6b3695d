"""The experiments behind the tables in the docs. They need the `train` extra."""
