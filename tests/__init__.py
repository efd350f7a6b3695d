"""A regular package, so that it wins over the `tests` package that a dependency installs."""
