"""Ways to run sidestream's servers. None of it is installed with the package."""
