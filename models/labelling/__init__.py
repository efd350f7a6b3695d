"""Labels for real posts: the guide, the sheets that a labeller fills in, and the wordless labels."""
