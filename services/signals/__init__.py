"""Counts, spikes and serious reports: one job derives them from the stored posts, and others read them."""
