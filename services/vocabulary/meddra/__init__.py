"""A team's licensed MedDRA release. None of it ships."""
