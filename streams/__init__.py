"""What moves posts: sources, archives, the stages, both runners and the metric catalogue."""
